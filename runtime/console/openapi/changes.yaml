paths:
  /runs/{id}/rerun:
    post:
      operationId: rerunRun
      summary: Set a run back to waiting
      tags: [changes]
      parameters:
        - $ref: "#/components/parameters/RunId"
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ChangeOfRun"
                - $ref: "#/components/schemas/RerunOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/rerun:
    post:
      operationId: rerunRuns
      summary: Set runs back to waiting
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selection"
                - $ref: "#/components/schemas/RerunOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/mark:
    post:
      operationId: markRun
      summary: Give a run a state
      tags: [changes]
      parameters:
        - $ref: "#/components/parameters/RunId"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ChangeOfRun"
                - $ref: "#/components/schemas/MarkOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/mark:
    post:
      operationId: markRuns
      summary: Give runs a state
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selection"
                - $ref: "#/components/schemas/MarkOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/stop:
    post:
      operationId: stopRun
      summary: Stop a run on any host, and let it fail
      tags: [changes]
      parameters:
        - $ref: "#/components/parameters/RunId"
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ChangeOfRun"
                - $ref: "#/components/schemas/StopOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/stop:
    post:
      operationId: stopRuns
      summary: Stop runs on any host, and let them fail
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selection"
                - $ref: "#/components/schemas/StopOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/delete:
    post:
      operationId: deleteRun
      summary: Take a run out of the store
      tags: [changes]
      parameters:
        - $ref: "#/components/parameters/RunId"
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ChangeOfRun"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/delete:
    post:
      operationId: deleteRuns
      summary: Take up to 1,000 runs out of the store
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Selection"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /jobs/{name}/pause:
    post:
      operationId: pauseJob
      summary: Let no run of a job start
      tags: [changes]
      parameters:
        - $ref: "#/components/parameters/ChangedJob"
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/pause:
    post:
      operationId: pauseJobs
      summary: Let no run of some jobs start
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/PauseOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /jobs/{name}/resume:
    post:
      operationId: resumeJob
      summary: Let a paused job go on
      tags: [changes]
      parameters:
        - $ref: "#/components/parameters/ChangedJob"
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/resume:
    post:
      operationId: resumeJobs
      summary: Let paused jobs go on
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/PauseOptions"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/provide:
    post:
      operationId: provideProduct
      summary: Say that an awaited product is there, or take that back
      description: >-
        The answer's runs are the waiting ones that need the product.
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ProvideOptions"
                - $ref: "#/components/schemas/ChangeOfProject"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/prune:
    post:
      operationId: prune
      summary: Remove old logs and the records of old successes
      description: >-
        Records go a date at a time, so this is not all or nothing. Only a dry run lists the runs.
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/PruneOptions"
                - $ref: "#/components/schemas/ChangeOfProject"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/test-alerts:
    post:
      operationId: testAlerts
      summary: Queue a trial alert for each channel
      description: >-
        A worker or tick sends it, as it does real ones. `GET /alerts` says whether it has gone.
      tags: [changes]
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ChangeOfProject"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/backfill:
    post:
      operationId: backfill
      summary: Register the runs of some dates
      description: >-
        This is `pwc-run register` with each job as the store defines it, so it deploys nothing. It
        takes up to 200,000 runs. Workers and ticks run them, and a warning says if none is there.
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/PlannedRuns"
                - $ref: "#/components/schemas/BackfillOptions"
                - $ref: "#/components/schemas/ChangeOfProject"
                - $ref: "#/components/schemas/ChangeOptions"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        default: { $ref: "#/components/responses/Error" }

  /actions/simulate:
    post:
      operationId: simulate
      summary: Schedule some dates on a virtual clock; run and record nothing
      description: >-
        This is `pwc-run simulate` with the one plan that defines the jobs in the store.
      tags: [changes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/PlannedRuns"
                - $ref: "#/components/schemas/SimulationOptions"
                - $ref: "#/components/schemas/ChangeOfProject"
      responses:
        "200": { $ref: "#/components/responses/Simulated" }
        default: { $ref: "#/components/responses/Error" }

  /projects:
    get:
      operationId: listProjects
      summary: The store's projects
      tags: [changes]
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of projects.
          content:
            application/json:
              schema:
                type: object
                required: [projects, next]
                properties:
                  projects: { type: array, items: { $ref: "#/components/schemas/Project" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

components:
  parameters:
    ChangedJob:
      name: name
      in: path
      required: true
      description: A job's name.
      schema: { type: string }

  responses:
    Changed:
      description: What was changed, or in a dry run would be.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Change" }
    Simulated:
      description: The runs in the order in which they start. Those that never do come last.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Simulation" }

  schemas:
    ChangeOptions:
      type: object
      properties:
        dry_run:
          type: boolean
          description: Say what would be done, and change nothing.
        confirm:
          type: string
          description: >-
            The `digest` of a dry run of the same request. If the change would now touch other runs,
            or they have moved on, it is refused with 409 and `not_as_shown`. So such a request is
            safe to repeat.
        limit:
          type: integer
          minimum: 1
          maximum: 10000
          description: The most runs or jobs that the answer lists; 100 unless told. It limits no change.
        cursor:
          type: string
          description: The `next` of the page before, in a dry run.

    ChangeOfRun:
      type: object
      properties:
        date:
          $ref: "#/components/schemas/Date"
          description: Which run is meant, if several dates have that id. The default is the latest.

    ChangeOfProject:
      type: object
      properties:
        project:
          type: string
          minLength: 1
          description: A project's name or number. The default is every project.

    RerunOptions:
      type: object
      properties:
        downstream:
          type: boolean
          description: Also all that depends on the runs, on any date.
        changed:
          type: boolean
          description: >-
            Only the runs whose last attempts had other commands than their jobs have now, and all
            that follows them on these dates.
        resume:
          type: boolean
          description: Go on from the failed steps of their workflows. It allows only `downstream`.
        cleanup:
          type: boolean
          description: Delete the actions' outputs, and not only their done-flags.
        keep_flags:
          type: boolean
          description: Leave the actions' done-flags too.

    GivenState:
      type: string
      enum: [waiting, succeeded, failed, suspended, timedout, skipped, discarded]

    MarkOptions:
      type: object
      required: [state]
      properties:
        state: { $ref: "#/components/schemas/GivenState" }

    StopOptions:
      type: object
      properties:
        wait:
          type: integer
          minimum: 0
          maximum: 15
          description: Seconds to wait for the runs to end; 15 unless told. The request stands anyway.

    PauseOptions:
      type: object
      description: Just one of these is given.
      properties:
        pattern:
          type: string
          minLength: 1
          description: A regular expression, of which a job's name holds a match.
        jobs: { type: array, minItems: 1, items: { type: string } }

    ProvideOptions:
      type: object
      required: [product]
      properties:
        product:
          type: string
          minLength: 1
          description: Its name, as its consumers write it.
        undo:
          type: boolean
          description: Take it back, so that its consumers wait again.

    PruneOptions:
      type: object
      description: Just one of `before` and `keep_days` is given.
      properties:
        before:
          $ref: "#/components/schemas/Date"
          description: The first date to keep.
        keep_days:
          type: integer
          minimum: 1
          description: Keep so many of the dates that are over, and later ones.
        logs_only:
          type: boolean
          description: Keep every record.

    PlannedRuns:
      type: object
      required: [dates]
      properties:
        dates: { $ref: "#/components/schemas/Dates" }
        jobs: { type: array, minItems: 1, items: { type: string } }
        filter:
          type: string
          minLength: 1
          description: A regular expression, of which the id holds a match.

    BackfillOptions:
      type: object
      properties:
        reset:
          type: boolean
          description: Start afresh the runs that are registered already. Otherwise they keep their states.
        known_only:
          type: boolean
          description: Change nothing unless every run is registered already.
        downstream:
          type: boolean
          description: Set all that depends on the runs back to waiting.
        state:
          $ref: "#/components/schemas/GivenState"
          description: That of the runs that are new or reset, in place of the plan's.
        priority:
          type: integer
          description: In place of the plan's. Lower numbers start first.

    SimulationOptions:
      type: object
      properties:
        slots:
          type: integer
          minimum: 1
          description: Runs at once; 2 unless told.
        timings:
          type: boolean
          description: Jobs take as long as they do in the store, and deadlines are judged.
        only_trouble:
          type: boolean
          description: List only the runs that never start, or are late.
        limit: { type: integer, minimum: 1, maximum: 10000 }
        cursor: { type: string }

    Change:
      type: object
      required:
        - dry_run
        - summary
        - has_effect
        - count
        - states
        - dates
        - runs
        - jobs
        - next
        - removes
        - left_out
        - notes
        - warnings
        - refusal
        - command
        - digest
      properties:
        dry_run: { type: boolean }
        summary: { type: string }
        has_effect:
          type: boolean
          description: It is false if there is nothing to do.
        count:
          type: integer
          description: The runs or jobs of all pages.
        states:
          type: object
          description: The runs of all pages by their `previous_state` or `state`, or as `new`.
          additionalProperties: { type: integer }
        dates:
          type: [string, "null"]
          description: The runs' date, or FROM,TO.
        runs: { type: array, items: { $ref: "#/components/schemas/ChangedRun" } }
        jobs: { type: array, items: { type: string } }
        next: { $ref: "#/components/schemas/Next" }
        removes:
          type: object
          description: >-
            What is deleted for good. A rerun's done-flags and outputs go when its runs start. Without
            `dry_run`, `confirm` or `cleanup`, they are neither counted nor listed.
          required: [done_flags, outputs, records, files, dates_of_tails]
          properties:
            done_flags: { type: integer }
            outputs: { type: integer }
            records: { type: integer }
            files: { type: integer }
            dates_of_tails:
              type: integer
              description: The store loses its tails of the logs of so many dates.
        left_out:
          type: array
          description: Runs that fit the request, and are left alone.
          items:
            type: object
            required: [count, reason]
            properties:
              count: { type: integer }
              reason: { type: string }
        notes: { type: array, items: { type: string } }
        warnings: { type: array, items: { type: string } }
        refusal:
          type: [string, "null"]
          description: Why the change that a dry run shows would be refused for now.
        command:
          type: [string, "null"]
          description: The same on the command line, unless that has none or it is very long.
        digest:
          type: [string, "null"]
          description: A dry run gives it, for `confirm`.

    ChangedRun:
      type: object
      required: [id, state, job, date]
      properties:
        id: { type: string }
        state: { $ref: "#/components/schemas/State" }
        job: { type: string }
        date: { $ref: "#/components/schemas/Date" }
        previous_state:
          description: It is there if the change sets a state, and is null for a new run.
          anyOf:
            - $ref: "#/components/schemas/State"
            - type: "null"
        is_downstream:
          type: boolean
          description: The run was not selected, but depends on one that was.
        outputs:
          type: array
          description: What a rerun removes or keeps.
          items:
            type: object
            required: [uri, is_done_flag, kept_because]
            properties:
              uri: { type: string }
              is_done_flag: { type: boolean }
              kept_because: { type: [string, "null"] }

    Simulation:
      type: object
      required: [summary, count, never_start, runs, next]
      properties:
        summary:
          type: array
          description: The lines that `pwc-run simulate` ends with.
          items: { type: string }
        count: { type: integer }
        never_start: { type: integer }
        runs: { type: array, items: { $ref: "#/components/schemas/SimulatedRun" } }
        next: { $ref: "#/components/schemas/Next" }

    SimulatedRun:
      type: object
      required: [id, state, job, date, started, finished, note]
      properties:
        id: { type: string }
        state: { $ref: "#/components/schemas/State" }
        job: { type: string }
        date: { $ref: "#/components/schemas/Date" }
        started: { $ref: "#/components/schemas/OptionalTime" }
        finished: { $ref: "#/components/schemas/OptionalTime" }
        note: { type: [string, "null"] }
        expected_finish: { $ref: "#/components/schemas/OptionalTime" }
        deadline: { $ref: "#/components/schemas/OptionalTime" }
        late: { type: [boolean, "null"] }

    Project:
      type: object
      required: [number, name, deployed_from]
      properties:
        number: { type: integer }
        name: { type: [string, "null"] }
        deployed_from:
          type: [string, "null"]
          description: The plan file's path on the host that deployed it.
