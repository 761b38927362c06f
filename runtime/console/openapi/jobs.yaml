paths:
  /jobs/{name}:
    get:
      operationId: getJob
      summary: A job, with its latest runs and what happened to them
      description: >-
        A page has the latest 60 runs, unless `limit` asks for up to 2,000, and the rest of their
        first date. The next page has earlier dates.
      tags: [jobs]
      parameters:
        - name: name
          in: path
          required: true
          description: A job's name, with or without its `_{date}`, or the id of one of its runs.
          schema: { type: string }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    Job:
      type: object
      required:
        - name
        - project
        - zone
        - coordinator
        - file
        - line
        - left
        - ticked
        - paused
        - pause
        - pools
        - usual_duration
        - time_limit
        - coming
        - runs
        - events
        - next
      properties:
        name: { type: string }
        project: { type: [string, "null"] }
        zone: { type: string, description: The zone of its dates. }
        coordinator: { type: boolean, description: "It is an Oozie job, and not a PBC job." }
        file: { type: string, description: "Its source, relative to the project's root." }
        line: { type: integer }
        left: { type: boolean, description: "It has left its project, and starts no more." }
        ticked: { type: boolean, description: Ticks register its runs as they fall due. }
        paused: { type: boolean }
        pause: { type: [string, "null"], description: "Who paused it, and when." }
        pools:
          type: array
          items:
            type: object
            required: [name, size]
            properties:
              name: { type: string }
              size: { type: integer }
        usual_duration:
          type: [number, "null"]
          description: The seconds that forecasts expect an attempt to take.
        time_limit: { type: [number, "null"], description: The seconds that an attempt may take. }
        coming:
          type: array
          description: Its next five runs.
          items: { $ref: "#/components/schemas/JobNextRun" }
        runs:
          type: array
          description: The oldest comes first.
          items: { $ref: "#/components/schemas/JobRun" }
        events:
          type: array
          description: >-
            The attempts of those runs and the changes by hand, with the oldest first. The first
            page has all of the job's pauses, and a later one those that came while its runs had
            yet to succeed.
          items: { $ref: "#/components/schemas/JobEvent" }
        next: { $ref: "#/components/schemas/Next" }

    JobRun:
      type: object
      required: [id, state, date, attempts, due, started, finished, duration, deadline, late]
      properties:
        id: { type: string }
        state: { $ref: "#/components/schemas/State" }
        date: { $ref: "#/components/schemas/Date" }
        attempts: { type: integer }
        due: { $ref: "#/components/schemas/OptionalTime" }
        started: { $ref: "#/components/schemas/OptionalTime" }
        finished: { $ref: "#/components/schemas/OptionalTime" }
        duration: { type: [number, "null"], description: The seconds that its last attempt took. }
        deadline: { $ref: "#/components/schemas/OptionalTime" }
        late: { type: boolean }

    JobNextRun:
      type: object
      description: A row of `pwc-run next --format jsonl`.
      required: [id, state, job, date, nominal_time, due, deadline]
      properties:
        id: { type: string }
        state:
          description: It is null until the run is registered.
          oneOf: [{ $ref: "#/components/schemas/State" }, { type: "null" }]
        job: { type: string }
        date: { $ref: "#/components/schemas/Date" }
        nominal_time: { $ref: "#/components/schemas/OptionalTime" }
        due: { $ref: "#/components/schemas/Time" }
        deadline: { $ref: "#/components/schemas/OptionalTime" }

    JobEvent:
      type: object
      description: A row of `pwc-run history --format jsonl`.
      required: [id, job, date, event, attempt, state, started, finished, duration, host, user, note]
      properties:
        id: { type: [string, "null"], description: A change to the whole job has no run. }
        job: { type: string }
        date: { type: [string, "null"] }
        event: { type: string, description: "`attempt`, or a change such as `rerun` or `pause`." }
        attempt: { type: [integer, "null"] }
        state:
          description: How the attempt ended, if it has.
          oneOf: [{ $ref: "#/components/schemas/State" }, { const: cutoff }, { type: "null" }]
        started: { $ref: "#/components/schemas/OptionalTime" }
        finished: { $ref: "#/components/schemas/OptionalTime" }
        duration: { type: [number, "null"] }
        host: { type: [string, "null"] }
        user: { type: [string, "null"] }
        note: { type: [string, "null"] }
