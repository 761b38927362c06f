"""Holds requests and answers to the API's OpenAPI description."""

import json
import re

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

PREFIX = "/api/v1"
ERROR = {"$ref": "#/components/responses/Error"}


class Description:
    def __init__(self, document):
        self.document = document

        schemas = document["components"]["schemas"]
        self.components = {"schemas": {name: self.closed(it) for name, it in schemas.items()}}

    def resolved(self, value):
        while "$ref" in value:
            target = self.document
            for name in value["$ref"].removeprefix("#/").split("/"):
                target = target[name]
            value = {key: it for key, it in value.items() if key != "$ref"}
            value = {"allOf": [target, value]} if "properties" in value else target | value
        return value

    def merged(self, schema):
        """The schema with its `allOf` worked in."""
        schema = self.resolved(schema)
        whole = {key: value for key, value in schema.items() if key != "allOf"}

        for part in map(self.merged, schema.get("allOf", [])):
            properties = whole.get("properties", {}) | part.get("properties", {})
            required = sorted({*whole.get("required", []), *part.get("required", [])})
            whole = part | whole | {"required": required}
            whole |= {"properties": properties} if properties else {}
        return whole

    def closed(self, schema):
        """The schema, such that a member which it does not describe is a fault."""
        if not isinstance(schema, dict):
            return schema

        schema = self.merged(schema) if "allOf" in schema or "properties" in schema else {**schema}
        for key in ("items", "additionalProperties"):
            if key in schema:
                schema[key] = self.closed(schema[key])

        if "properties" in schema:
            schema["properties"] = {n: self.closed(it) for n, it in schema["properties"].items()}
            return {"additionalProperties": False} | schema

        for key in ("oneOf", "anyOf", "prefixItems"):
            if key in schema:
                schema[key] = [self.closed(it) for it in schema[key]]
        return schema

    def operations(self):
        """Gives each one's method and whole path, and the operation with its path's parameters."""
        for path, item in self.document["paths"].items():
            [server] = item.get("servers", self.document["servers"])
            whole_path = server["url"].removesuffix("/") + path

            for method in item.keys() & {"get", "post", "put", "patch", "delete"}:
                listed = item.get("parameters", []) + item[method].get("parameters", [])
                parameters = [self.resolved(it) for it in listed]
                yield method.upper(), whole_path, item[method] | {"parameters": parameters}

    def operation(self, method, target):
        path = target.partition("?")[0]
        fitting = [
            (pattern.count("{"), operation)
            for own_method, pattern, operation in self.operations()
            if own_method == method and re.fullmatch(re.sub("{.*?}", "[^/]+", pattern), path)
        ]
        return min(fitting, key=lambda it: it[0])[1] if fitting else None

    def body_schema(self, operation):
        content = self.resolved(operation.get("requestBody", {})).get("content")
        return content["application/json"]["schema"] if content else {"properties": {}}

    def check_value(self, value, schema, what):
        validator = Draft202012Validator(self.closed(schema) | {"components": self.components})
        if fault := best_match(validator.iter_errors(value)):
            place = "/".join(map(str, fault.absolute_path))
            raise AssertionError(f"{what} is not as described, at /{place}: {fault.message}")

    def check(self, method, target, body, answer):
        """A request is only held to the description if the console has accepted it."""
        operation = self.operation(method, target)
        what = f"the {answer.status} answer to {method} {target[:200]}"

        # What is left outside the API is the page.
        if answer.status < 400 and operation is None and not target.startswith(PREFIX):
            return
        if answer.status < 400 and operation is None:
            raise AssertionError(f"{what} is of no operation that is described")
        if answer.status == 304:
            return
        if answer.status < 400 and body and body.strip():
            self.check_value(json.loads(body), self.body_schema(operation), f"the body of {target}")

        responses = operation["responses"] if operation else {"default": ERROR}
        response = responses.get(str(answer.status))
        if response is None and answer.status < 400:
            raise AssertionError(f"{what} has a status that is not described")

        content = self.resolved(response or responses["default"]).get("content", {})
        media_type = answer.headers.get_content_type()
        if media_type not in content:
            raise AssertionError(f"{what} is {media_type}, which is not described")
        if media_type == "application/json":
            self.check_value(answer.json, content[media_type]["schema"], what)
