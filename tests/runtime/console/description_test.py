"""The OpenAPI description and the program's routes say the same."""

import json
import re
from pathlib import Path

from api_description import ERROR, PREFIX
from console_harness import READER, ConsoleCase
from jsonschema import Draft202012Validator


class DescriptionTest(ConsoleCase):
    def setUp(self):
        super().setUp()
        self.console = self.start_console()
        self.description = self.console.description

    def routes(self):
        """Gives the role and the parameters of each, by its method and path."""
        lines = self.call("pwc-console --routes").stdout.splitlines()
        routes = {
            (method, path): (role, sorted(filter(None, names.split(","))))
            for method, path, role, names in (line.split("\t") for line in lines)
        }

        self.assertEqual(len(routes), len(lines))
        return routes

    def parameter_names(self, method, operation):
        in_query = [it["name"] for it in operation["parameters"] if it["in"] == "query"]
        in_body = self.description.merged(self.description.body_schema(operation))["properties"]

        self.assertFalse(in_body if method == "GET" else in_query, operation["operationId"])
        return sorted([*in_query, *in_body])

    def test_the_routes_and_their_parameters_are_those_that_are_described(self):
        described = {
            (method, path): self.parameter_names(method, operation)
            for method, path, operation in self.description.operations()
        }

        self.assertEqual({key: names for key, (_, names) in self.routes().items()}, described)

    def test_each_operation_is_described_in_full(self):
        ids = []
        for method, path, operation in self.description.operations():
            with self.subTest(f"{method} {path}"):
                ids.append(operation["operationId"])
                self.assertTrue(operation["summary"] and operation["tags"])
                self.assertEqual(operation["responses"]["default"], ERROR)

                in_path = [it["name"] for it in operation["parameters"] if it["in"] == "path"]
                self.assertCountEqual(in_path, re.findall("{(.*?)}", path))

        self.assertCountEqual(ids, set(ids))

    def test_it_is_valid_openapi(self):
        validate = f"node {Path(__file__).resolve().with_name('validate_openapi.mjs')} openapi.json"

        self.write("openapi.json", json.dumps(self.description.document))
        self.call(validate)

        self.write("openapi.json", json.dumps(self.description.document | {"paths": {"/": 1}}))
        self.call(validate, status=1)

    def test_each_schema_is_one(self):
        for name, schema in self.description.document["components"]["schemas"].items():
            with self.subTest(name):
                Draft202012Validator.check_schema(schema)

    def test_an_answer_that_differs_from_its_description_is_found_out(self):
        session = self.console.get("/session")
        schema = {"$ref": "#/components/schemas/Session"}

        for wrong in (session | {"more": 1}, session | {"role": "king"}, {}):
            with self.assertRaisesRegex(AssertionError, "not as described"):
                self.description.check_value(wrong, schema, "it")

        with self.assertRaisesRegex(AssertionError, "not as described"):
            self.description.check_value(
                {"a": [{"b": 1, "c": 2}]},
                {"allOf": [{"properties": {"a": {"items": {"properties": {"b": {}}}}}}]},
                "it",
            )

    def test_each_route_refuses_strangers_and_each_change_refuses_readers(self):
        routes = self.routes()
        self.assertCountEqual(
            [path for (_, path), (role, _) in routes.items() if role == "anybody"],
            ["/healthz", PREFIX + "/openapi.json", PREFIX + "/sign-in"],
        )

        for (method, path), (role, _) in routes.items():
            with self.subTest(f"{method} {path}"):
                target = re.sub("{.*?}", "x", path)
                if role != "anybody":
                    self.assertEqual(self.console.send(method, target, token=None).status, 401)

                status = self.console.send(method, target, token=READER).status
                self.assertEqual(status == 403, role == "operator")

    def test_each_route_refuses_an_unknown_parameter(self):
        for method, path in self.routes():
            with self.subTest(f"{method} {path}"):
                target = re.sub("{.*?}", "x", path)
                answers = [self.console.send(method, target + "?colour=red")]
                if method == "POST":
                    answers.append(self.console.send(method, target, {"colour": "red"}))

                for answer in answers:
                    self.assertEqual(answer.json["error"]["code"], "unknown_parameter")
