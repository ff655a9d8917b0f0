"""Requests' bodies: how they are parsed, and how OpenAPI describes them."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from .errors import ApiError

MAX_TEXTS = 100

Body = TypeVar("Body", bound=BaseModel)


def parse_body(content: bytes, model: type[Body]) -> Body:
    """Whatever the content type, as Perspective's clients often send none."""
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))
        raise ApiError(f"{place:.200}: {first['msg']}" if place else first["msg"]) from None


def describe_body(model: type[BaseModel]) -> dict[str, Any]:
    """FastAPI describes only the bodies that it parses itself."""
    schema = model.model_json_schema()
    parts = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(inline, node))
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inline(parts[node["$ref"].rpartition("/")[2]])
        return {name: inline(value) for name, value in node.items()}

    content = {"application/json": {"schema": inline(schema)}}
    return {"requestBody": {"required": True, "content": content}}
