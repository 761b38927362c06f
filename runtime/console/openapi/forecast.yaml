paths:
  /forecast:
    get:
      operationId: getForecast
      summary: The rows of `pwc-run forecast --format jsonl`
      description: >-
        Without `dates`, it covers all that is unfinished and what falls due in the next 24 hours.
        Runs come by date and id. A page has 1,000 unless `limit` asks for up to 20,000, and each
        page is of a new forecast. One that would take over 150,000 runs that are not registered yet
        is refused.
      tags: [forecast]
      parameters:
        - $ref: "#/components/parameters/Dates"
        - $ref: "#/components/parameters/Filter"
        - $ref: "#/components/parameters/ForecastSlots"
        - name: now
          in: query
          description: Sets the clock. A time with no offset is in the zone of the first project.
          schema: { type: string }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of runs.
          content:
            application/json:
              schema:
                type: object
                required: [now, basis, runs, next]
                properties:
                  now: { $ref: "#/components/schemas/Time" }
                  basis: { $ref: "#/components/schemas/ForecastBasis" }
                  runs: { type: array, items: { $ref: "#/components/schemas/ForecastRun" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

  /forecast/summary:
    get:
      operationId: getForecastSummary
      summary: What will go wrong in the next 24 hours, and why
      description: Backfills are left out. It has 10 troubles unless `limit` asks for up to 200.
      tags: [forecast]
      parameters:
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The summary.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ForecastSummary" }
        default: { $ref: "#/components/responses/Error" }

components:
  parameters:
    ForecastSlots:
      name: slots
      in: query
      description: So many slots in all, in place of those of the store's ticks and workers.
      schema: { type: integer, minimum: 1, maximum: 100000 }

  schemas:
    ForecastBasis:
      type: object
      required: [has_history, slots, notes]
      properties:
        has_history:
          type: boolean
          description: It is false if no job has been timed yet, so that no finish is known.
        slots: { type: integer, description: So many runs are let run at once. }
        notes:
          type: array
          description: What the forecast could not know.
          items: { type: string }

    ForecastDeadlines:
      type: object
      description: The runs that have a deadline, by what becomes of it.
      required: [will_miss, missed, in_doubt, on_time]
      properties:
        will_miss: { type: integer }
        missed: { type: integer }
        in_doubt: { type: integer }
        on_time: { type: integer }

    ForecastState:
      description: The state as it is now. It is null for a run that is not registered yet.
      oneOf: [{ $ref: "#/components/schemas/State" }, { type: "null" }]

    ForecastRun:
      type: object
      description: A row of `pwc-run forecast --format jsonl`.
      required:
        - id
        - state
        - job
        - date
        - expected_start
        - expected_finish
        - deadline
        - late
        - waits_for
        - waits_for_name
        - critical_path
        - cause
        - rests_on
        - note
      properties:
        id: { type: string }
        state: { $ref: "#/components/schemas/ForecastState" }
        job: { type: string }
        date: { $ref: "#/components/schemas/Date" }
        expected_start: { $ref: "#/components/schemas/OptionalTime" }
        expected_finish: { $ref: "#/components/schemas/OptionalTime" }
        deadline: { $ref: "#/components/schemas/OptionalTime" }
        late: { type: [boolean, "null"], description: It is null if that is not known. }
        waits_for:
          type: [string, "null"]
          description: The last thing that it waits for.
          enum:
            - due
            - retry
            - producer
            - data
            - slot
            - pool
            - coordinator
            - worker
            - resume
            - registration
            - product
            - null
        waits_for_name: { type: [string, "null"] }
        critical_path:
          type: array
          description: The last 20 ids of the path, which ends with its own.
          items: { type: string }
        cause:
          type: [string, "null"]
          description: It will not succeed unless somebody acts, because of this run.
        rests_on:
          type: [string, "null"]
          description: Something is not known about this run, so the times are the earliest.
        note: { type: [string, "null"] }

    ForecastSummary:
      type: object
      required: [now, basis, deadlines, troubles, tightest]
      properties:
        now: { $ref: "#/components/schemas/Time" }
        basis: { $ref: "#/components/schemas/ForecastBasis" }
        deadlines: { $ref: "#/components/schemas/ForecastDeadlines" }
        troubles:
          type: object
          description: The next deadline to be missed comes first.
          required: [count, first]
          properties:
            count: { type: integer }
            first: { type: array, items: { $ref: "#/components/schemas/ForecastTrouble" } }
        tightest:
          description: The run that is closest to its deadline, or else finishes last.
          oneOf: [{ $ref: "#/components/schemas/ForecastRun" }, { type: "null" }]

    ForecastTrouble:
      type: object
      description: >-
        Runs whose critical paths begin with one run, and that will miss a deadline, or are held up
        for good by something else than a failure.
      required: [run, path_length, reasons, others]
      properties:
        run: { $ref: "#/components/schemas/ForecastRun" }
        path_length: { type: integer }
        reasons:
          type: array
          description: What the runs on its critical path wait for, apart from each other.
          items: { $ref: "#/components/schemas/AttentionReason" }
        others: { $ref: "#/components/schemas/FirstNames" }
