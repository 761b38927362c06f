paths:
  /search:
    get:
      operationId: search
      summary: Find jobs and runs by parts of their names
      description: >-
        A name or id is found if it holds each word of the text, whatever the case of its ASCII
        letters. The runs are those of the date in the text. Without one, they are the unfinished
        ones, 40,000 at most, and those of the last date. An action of the last month is also found
        by its whole id.
        Each list has its best 8, unless `limit` asks for up to 100.
      tags: [jobs]
      parameters:
        - name: text
          in: query
          required: true
          schema: { type: string, minLength: 1 }
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: What was found, with the best first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SearchResult" }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    SearchResult:
      type: object
      required: [jobs, runs]
      properties:
        jobs:
          type: array
          items:
            type: object
            required: [name, paused, left]
            properties:
              name: { type: string }
              paused: { type: boolean }
              left: { type: boolean, description: It has left its project. }
        runs:
          type: array
          items:
            type: object
            required: [id, state, job, date]
            properties:
              id: { type: string }
              state: { $ref: "#/components/schemas/State" }
              job: { type: string }
              date: { $ref: "#/components/schemas/Date" }
