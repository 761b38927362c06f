paths:
  /attention:
    get:
      operationId: getAttention
      summary: What needs attention now
      description: >-
        It is about the runs of the current dates, and those that were registered, set back or ended
        in the last day. Older ones are only counted. Each list has 10 rows unless `limit` asks for
        up to 200; `/runs` has them all. `/forecast/summary` has what will go wrong.
      tags: [attention]
      parameters:
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The state of the store.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Attention" }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    FirstNames:
      type: object
      description: The first few of so many ids or names.
      required: [count, first]
      properties:
        count: { type: integer }
        first: { type: array, items: { type: string } }

    Attention:
      type: object
      required:
        [failures, late, running, waiting, partial, older, dates, projects, workers, alerts, paused]
      properties:
        failures:
          type: object
          description: >-
            Root failures, also older ones that hold up current runs. The one that holds up the most
            comes first, but those that touch only earlier dates come last.
          required: [count, first]
          properties:
            count: { type: integer }
            first: { type: array, items: { $ref: "#/components/schemas/AttentionFailure" } }
        late:
          type: object
          description: >-
            Runs that have missed a deadline and have yet to succeed, but for a backfill's. The most
            overdue comes first.
          required: [count, first]
          properties:
            count: { type: integer }
            first: { type: array, items: { $ref: "#/components/schemas/AttentionLateRun" } }
        running:
          description: The one that has run the longest comes first.
          $ref: "#/components/schemas/AttentionRuns"
        waiting:
          description: Runs that wait for outside data or a retry.
          $ref: "#/components/schemas/AttentionRuns"
        partial:
          type: boolean
          description: >-
            Only 40,000 unfinished runs were examined, so more may be late or held up. The others
            count as older.
        older:
          type: object
          description: Runs that none of the lists takes into account.
          required: [dates, failures, waiting]
          properties:
            dates: { $ref: "#/components/schemas/Dates" }
            failures: { type: integer, description: Those that have failed or timed out. }
            waiting: { type: integer }
        dates:
          type: array
          description: The current dates, or else the store's nearest.
          items: { $ref: "#/components/schemas/AttentionDate" }
        projects:
          type: array
          items:
            type: object
            required: [project, service, last_tick, waiting]
            properties:
              project: { type: string, description: "Its name, or else the path of its plan." }
              service: { $ref: "#/components/schemas/WorkerService" }
              last_tick: { $ref: "#/components/schemas/OptionalTime" }
              waiting: { type: integer, description: Its waiting runs of all dates. }
        workers:
          type: object
          required: [alive, dead, abandoned_runs]
          properties:
            alive: { type: integer }
            dead:
              type: array
              items:
                type: object
                required: [host, name]
                properties:
                  host: { type: string }
                  name: { type: string }
            abandoned_runs:
              type: integer
              description: Runs that are recorded as running, but whose runtime has died.
        alerts:
          type: object
          required: [undelivered, failed_delivery]
          properties:
            undelivered: { type: integer }
            failed_delivery:
              description: The one that has been tried most often.
              oneOf: [{ $ref: "#/components/schemas/Delivery" }, { type: "null" }]
        paused:
          type: object
          required: [jobs, commands]
          properties:
            jobs: { type: integer }
            commands:
              type: array
              description: The commands that paused them. The latest comes first.
              items:
                type: object
                required: [by, since, jobs]
                properties:
                  by:
                    type: [string, "null"]
                    description: It is null for jobs that were paused under an earlier name.
                  since: { $ref: "#/components/schemas/OptionalTime" }
                  jobs: { $ref: "#/components/schemas/FirstNames" }

    AttentionFailure:
      type: object
      required: [run, last_lines, held_up, deadlines]
      properties:
        run: { $ref: "#/components/schemas/Run" }
        last_lines:
          type: array
          description: The end of the failed command's output, on whichever host it ran.
          items: { type: string }
        held_up:
          type: object
          description: >-
            The runs that wait for it, directly or not, with those that fall due later today. The
            earliest deadline comes first.
          required: [count, first]
          properties:
            count: { type: integer }
            first:
              type: array
              items:
                type: object
                required: [id, deadline]
                properties:
                  id: { type: string }
                  deadline: { $ref: "#/components/schemas/OptionalTime" }
        deadlines: { type: integer, description: So many of those have a deadline. }

    AttentionLateRun:
      type: object
      required: [run, since, miss, cause]
      properties:
        run: { $ref: "#/components/schemas/Run" }
        since: { $ref: "#/components/schemas/Time" }
        miss: { type: string, examples: [was to take 2h at most] }
        cause:
          description: The run at the root of its delay, which may be itself.
          oneOf: [{ $ref: "#/components/schemas/AttentionReason" }, { type: "null" }]

    AttentionReason:
      type: object
      required: [id, text]
      properties:
        id: { type: string }
        text:
          type: string
          description: It follows the id.
          examples: ["failed: exited with status 3"]

    AttentionRuns:
      type: object
      required: [count, first]
      properties:
        count: { type: integer }
        first: { type: array, items: { $ref: "#/components/schemas/Run" } }

    AttentionDate:
      type: object
      required: [date, states, coming]
      properties:
        date: { $ref: "#/components/schemas/Date" }
        states:
          type: object
          required: [waiting, running, succeeded, failed, suspended, timedout, skipped, discarded]
          properties:
            waiting: { type: integer }
            running: { type: integer }
            succeeded: { type: integer }
            failed: { type: integer }
            suspended: { type: integer }
            timedout: { type: integer }
            skipped: { type: integer }
            discarded: { type: integer }
        coming:
          type: integer
          description: Ticks are going to register so many more before the day is over.
