FROM python:3.12-slim

# Mounted, so that the image holds the installed packages and no second copy of the weights.
RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir "/source[serve]"

RUN useradd --uid 10001 --no-create-home detox
USER 10001

EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", \
    "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
# Docker kills a container 10 seconds after asking it to stop.
ENTRYPOINT ["detox-spans", "serve", "--host", "0.0.0.0", "--grace", "9"]
