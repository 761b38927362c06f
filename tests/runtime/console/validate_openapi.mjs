// Holds an OpenAPI document to the specification's own schema, and follows its references.
//
//     node tests/runtime/console/validate_openapi.mjs FILE

import process from "node:process";

import SwaggerParser from "@apidevtools/swagger-parser";

await SwaggerParser.validate(process.argv[2] ?? "", { resolve: { external: false } });
