paths:
  /runs/{id}:
    get:
      operationId: getRun
      summary: A run, with its commands and attempts
      description: >-
        A run that only the plan has is found on `date`, or else near the date in its id or the
        store's last date.
      tags: [runs]
      parameters:
        - $ref: "#/components/parameters/RunId"
        - $ref: "#/components/parameters/RunDate"
      responses:
        "200":
          description: The run.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RunDetails" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/why:
    get:
      operationId: explainRun
      summary: Why a run waits, followed to the root
      description: >-
        This is `pwc-run why` from the store alone. It does not look for outside data, but gives what
        a runtime last found, and since when. It has 100 lines unless `limit` asks for up to 2,000.
      tags: [runs]
      parameters:
        - $ref: "#/components/parameters/RunId"
        - $ref: "#/components/parameters/RunDate"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The reasons. A run that has succeeded has none.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/WaitTree" }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    RunDetails:
      type: object
      required: [run, registered, ticked, lost, project, zone, missed, definition, attempts, actions]
      properties:
        run: { $ref: "#/components/schemas/Run" }
        registered:
          type: boolean
          description: If not, only the plan has the run, and `run` is as it would be registered.
        ticked: { type: boolean, description: Ticks register its job's runs as they fall due. }
        lost: { type: boolean, description: "It is recorded as running, and its runtime has died." }
        project: { type: [string, "null"] }
        zone: { type: string }
        missed: { type: [string, "null"], description: The first deadline that it has missed. }
        definition:
          description: It is null if no plan has the run any more.
          oneOf: [{ $ref: "#/components/schemas/RunDetailsDefinition" }, { type: "null" }]
        attempts:
          type: array
          description: The last 100, oldest first.
          items: { $ref: "#/components/schemas/JobEvent" }
        actions:
          type: array
          description: The last 100 things that operators did to it, oldest first.
          items: { $ref: "#/components/schemas/JobEvent" }

    RunDetailsDefinition:
      type: object
      description: What the plan says of the run now.
      required: [file, line, due, workflow, commands, command_count, problem]
      properties:
        file: { type: string, description: "Its source, from the project's root." }
        line: { type: integer }
        due: { $ref: "#/components/schemas/Time" }
        workflow: { type: boolean, description: It is a coordinator's action. }
        commands:
          type: array
          description: >-
            As a dry run shows them, with a variable's name for each secret. There are 1,000 and
            256 KiB at most.
          items: { type: string }
        command_count: { type: integer }
        problem: { type: [string, "null"], description: Why the commands cannot be worked out. }

    WaitTree:
      type: object
      required: [roots, root_count, lines, line_count]
      properties:
        roots:
          type: array
          description: >-
            The runs at which the wait ends, or which need an operator themselves. These are the
            five that most need somebody, however many lines there are.
          items: { $ref: "#/components/schemas/WaitRoot" }
        root_count: { type: integer }
        lines:
          type: array
          description: The first lines of the tree, depth first.
          items: { $ref: "#/components/schemas/WaitLine" }
        line_count: { type: integer }

    WaitRoot:
      type: object
      required: [run, note, reasons, output, output_is_from_store]
      properties:
        run: { $ref: "#/components/schemas/WaitRun" }
        note: { type: [string, "null"], description: "Why it is in its state, unless it waits." }
        reasons:
          type: array
          description: The first ten of its lines that are not about another run.
          items: { $ref: "#/components/schemas/WaitLine" }
        output: { type: [string, "null"], description: The last lines of a command that failed. }
        output_is_from_store: { type: boolean }

    WaitRun:
      type: object
      required: [id, date, state]
      properties:
        id: { type: string }
        date: { $ref: "#/components/schemas/Date" }
        state:
          description: It is null if the run is not registered.
          oneOf: [{ $ref: "#/components/schemas/State" }, { type: "null" }]

    WaitLine:
      type: object
      description: >-
        A line of depth 1 is about the run that was asked about. Any other is about the `run` of the
        nearest line above it that has less depth.
      required: [kind, depth, text]
      properties:
        kind:
          type: string
          enum:
            - need
            - unproduced
            - unregistered
            - not_provided
            - data
            - recorded_look
            - unseen_data
            - time
            - paused
            - pool
            - limit
            - can_start
            - lost
            - other
        depth: { type: integer, minimum: 1 }
        text: { type: string }
        run: { $ref: "#/components/schemas/WaitRun" }
        mentions:
          type: array
          description: The ids of other runs that the text may name.
          items: { type: string }
        product: { type: string, description: The product that is not provided. }
        job: { type: string, description: The job that is paused. }
        since: { $ref: "#/components/schemas/OptionalTime" }
        until: { $ref: "#/components/schemas/Time" }
