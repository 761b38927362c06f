paths:
  /runs:
    get:
      operationId: listRuns
      summary: The rows of `pwc-run status --format jsonl`
      description: >-
        Runs come by date, and then in the order of registration. Those named by `id` come in that
        order. A page has 1,000 unless `limit` asks for up to 20,000. Runs that change between two
        pages make no other run appear twice or go missing. About 100,000 runs at most are read for
        one page, so where few of them fit, a page may be short or empty: only a null `next` is the
        end. Give `dates` to save such pages.
      tags: [runs]
      parameters:
        - $ref: "#/components/parameters/Ids"
        - $ref: "#/components/parameters/Jobs"
        - $ref: "#/components/parameters/Dates"
        - $ref: "#/components/parameters/Filter"
        - $ref: "#/components/parameters/States"
        - name: late
          in: query
          description: >-
            Only runs that have missed a deadline. Those that have succeeded since are left out,
            unless `state` names them.
          schema: { type: boolean }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of runs.
          content:
            application/json:
              schema:
                type: object
                required: [runs, next]
                properties:
                  runs: { type: array, items: { $ref: "#/components/schemas/Run" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    Run:
      type: object
      description: A row of `pwc-run status --format jsonl`.
      required:
        - id
        - state
        - job
        - date
        - attempts
        - started
        - finished
        - retry_at
        - note
        - command
        - steps
        - host
        - log
        - nominal_time
        - deadline
        - late
      properties:
        id: { type: string }
        state: { $ref: "#/components/schemas/State" }
        job: { type: string }
        date: { $ref: "#/components/schemas/Date" }
        attempts: { type: integer, description: How often it has started. }
        started: { $ref: "#/components/schemas/OptionalTime" }
        finished: { $ref: "#/components/schemas/OptionalTime" }
        retry_at: { $ref: "#/components/schemas/OptionalTime" }
        note: { type: [string, "null"], description: Why it is in its state. }
        command: { type: [string, "null"], description: The command that failed. }
        steps: { type: array, items: { $ref: "#/components/schemas/RunStep" } }
        host: { type: [string, "null"], description: Where the last attempt ran. }
        log: { type: [string, "null"], description: The last attempt's log file on that host. }
        nominal_time: { $ref: "#/components/schemas/OptionalTime" }
        deadline: { $ref: "#/components/schemas/OptionalTime" }
        late:
          type: boolean
          description: It has missed a deadline, even if it has succeeded since.

    RunStep:
      type: object
      description: A step of a workflow that has begun.
      required: [path, state, attempt, retries, started, finished, note]
      properties:
        path: { type: string }
        state: { $ref: "#/components/schemas/State" }
        attempt: { type: integer }
        retries: { type: integer }
        started: { $ref: "#/components/schemas/OptionalTime" }
        finished: { $ref: "#/components/schemas/OptionalTime" }
        note: { type: [string, "null"] }
