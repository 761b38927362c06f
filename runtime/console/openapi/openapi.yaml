# This file has what all subjects share. Each other file here has the `paths` and `components` of
# one subject, and the build merges them, so a reference is always to `#/components/...`.
openapi: 3.1.0
info:
  title: pwc-console
  version: "1"
  description: >-
    Questions about a job store, and an operator's actions on it. Times are in UTC. An id in a path
    is percent-encoded. A parameter that is not described is refused. The answer to a GET has an
    `ETag`; a poll sends it as `If-None-Match`, and gets 304 or an answer whose `Age` is its age in
    seconds.
servers:
  - url: /api/v1
security:
  - token: []

paths:
  /session:
    get:
      operationId: getSession
      summary: Who the caller is, and what they may do
      tags: [session]
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Session" }
        default: { $ref: "#/components/responses/Error" }

  /sign-in:
    post:
      operationId: signIn
      summary: Exchange the code of a sign-in link for the token
      description: The console prints the link on a terminal. Its code works once, and not for long.
      tags: [session]
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [code]
              properties:
                code: { type: string }
      responses:
        "200":
          description: The token.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [token]
                properties:
                  token: { type: string }
        default: { $ref: "#/components/responses/Error" }

  /openapi.json:
    get:
      operationId: getDescription
      summary: This description
      tags: [session]
      security: []
      responses:
        "200":
          description: An OpenAPI document.
          content:
            application/json:
              schema: { type: object }
        default: { $ref: "#/components/responses/Error" }

  /metrics:
    servers:
      - url: /
    get:
      operationId: getMetrics
      summary: What `pwc-run metrics` prints
      tags: [monitoring]
      responses:
        "200":
          description: Gauges in the text format of Prometheus.
          content:
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Error" }

  /healthz:
    servers:
      - url: /
    get:
      operationId: getHealth
      summary: Whether the console is up, even if its store is not
      tags: [monitoring]
      security: []
      responses:
        "200":
          description: The line `ok`.
          content:
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Error" }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: A token of the token file. Only an operator's may change anything.

  parameters:
    RunId:
      name: id
      in: path
      required: true
      description: A run's id.
      schema: { type: string }
    RunDate:
      name: date
      in: query
      description: Which run is meant, if several dates have that id. The default is the latest.
      schema: { $ref: "#/components/schemas/Date" }
    Ids:
      name: id
      in: query
      description: The runs with these ids.
      schema: { type: array, maxItems: 100, items: { type: string } }
    Jobs:
      name: job
      in: query
      description: The runs of the jobs with these names, as a run's `job` has them.
      schema: { type: array, items: { type: string } }
    Dates:
      name: dates
      in: query
      description: The runs of these dates.
      schema: { $ref: "#/components/schemas/Dates" }
    Filter:
      name: filter
      in: query
      description: The runs whose ids hold a match of this regular expression.
      schema: { type: string, minLength: 1 }
    States:
      name: state
      in: query
      description: The runs in one of these states.
      schema: { type: array, items: { $ref: "#/components/schemas/State" } }
    Limit:
      name: limit
      in: query
      description: The most rows that the page may have.
      schema: { type: integer, minimum: 1 }
    Cursor:
      name: cursor
      in: query
      description: The `next` of the page before.
      schema: { type: string }

  responses:
    Error:
      description: >-
        400: the request is wrong. 401: the token is missing or unknown. 403: the role, `Host` or
        `Origin` is refused. 404: what it names is not there. 409: the runs cannot be changed so,
        and none has been. 413: the body is too large. 503: the store is missing or down, or the
        console is busy; try again.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }

  schemas:
    Error:
      type: object
      additionalProperties: false
      required: [error]
      properties:
        error:
          type: object
          additionalProperties: false
          required: [code, message]
          properties:
            code:
              type: string
              pattern: "^[a-z_]+$"
              examples: [no_such_run]
            message: { type: string, minLength: 1 }
            run:
              type: string
              description: The id of the run that the error is about.
            similar:
              type: array
              description: Names that may have been meant.
              items: { type: string }

    Date:
      type: string
      description: A date in the project's zone.
      pattern: "^-?[0-9]{4,}-[0-9]{2}-[0-9]{2}$"
      examples: ["2027-01-05"]
    Dates:
      type: string
      description: A date, or FROM,TO with both ends included.
      examples: ["2027-01-05", "2027-01-01,2027-01-31"]
    Time:
      type: string
      description: A time in UTC.
      pattern: "Z$"
      examples: ["2027-01-05T09:00:00Z"]
    OptionalTime:
      type: [string, "null"]
      description: A time in UTC, if there is one.
      pattern: "Z$"
    State:
      type: string
      enum: [waiting, running, succeeded, failed, suspended, timedout, skipped, discarded]
    Next:
      type: [string, "null"]
      description: The `cursor` of the next page, or null on the last.

    Selection:
      type: object
      description: A run is selected if it fits each of the parts that are given.
      properties:
        ids: { type: array, minItems: 1, items: { type: string } }
        jobs: { type: array, minItems: 1, items: { type: string } }
        dates: { $ref: "#/components/schemas/Dates" }
        filter:
          type: string
          minLength: 1
          description: A regular expression, of which the id holds a match.
        states: { type: array, minItems: 1, items: { $ref: "#/components/schemas/State" } }

    Session:
      type: object
      additionalProperties: false
      required: [user, role, can_operate, signed_in_by, store, zone, version]
      properties:
        user:
          type: string
          description: Changes are recorded in this name.
        role: { type: string, enum: [read-only, operator] }
        can_operate: { type: boolean }
        signed_in_by: { type: string, enum: [token, proxy] }
        store:
          type: string
          description: The store's file or server, without any password.
        zone:
          type: [string, "null"]
          description: The zone of the store's projects, if they have just one and the store is up.
        version: { type: string }
