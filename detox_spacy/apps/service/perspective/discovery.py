"""What Google's client libraries need to build `comments()` and a batch."""

from typing import Any

VERSION = "v1alpha1"
ANALYZE_PATH = f"/{VERSION}/comments:analyze"
SUGGEST_PATH = f"/{VERSION}/comments:suggestscore"
BATCH_PATH = "/batch"
_METHODS = {
    ANALYZE_PATH: ("AnalyzeComment", "Scores a comment for the requested attributes."),
    SUGGEST_PATH: ("SuggestCommentScore", "Acknowledges a suggested score, and stores nothing."),
}
_QUERY = {
    "key": "string",
    "alt": "string",
    "fields": "string",
    "quotaUser": "string",
    "prettyPrint": "boolean",
}


def discovery_document(root_url: str) -> dict[str, Any]:
    methods, schemas = {}, {}
    for path, (message, description) in _METHODS.items():
        name = path.rpartition(":")[2]
        bodies = {role: message + role.title() for role in ("request", "response")}
        methods[name] = {
            "id": f"commentanalyzer.comments.{name}",
            "path": path[1:],
            "flatPath": path[1:],
            "httpMethod": "POST",
            "description": description,
            "parameters": {},
            "parameterOrder": [],
            **{role: {"$ref": body} for role, body in bodies.items()},
        }
        for body in bodies.values():
            schemas[body] = {"id": body, "type": "object", "additionalProperties": {"type": "any"}}
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "detox-spans, in the form of the Perspective API",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "basePath": "",
        "batchPath": BATCH_PATH[1:],
        "parameters": {name: {"type": kind, "location": "query"} for name, kind in _QUERY.items()},
        "schemas": schemas,
        "resources": {"comments": {"methods": methods}},
    }
