paths:
  /workers:
    get:
      operationId: listWorkers
      summary: The workers and ticks that serve the store, and what they run
      description: Each list of runs has 100 unless `limit` asks for up to 5,000.
      tags: [workers]
      parameters:
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The runtimes.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Workers" }
        default: { $ref: "#/components/responses/Error" }

  /pools:
    get:
      operationId: listPools
      summary: The pools, with their holders and queues
      description: Each list of runs has 100 unless `limit` asks for up to 5,000.
      tags: [workers]
      parameters:
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Each pool of each project.
          content:
            application/json:
              schema:
                type: object
                required: [pools]
                properties:
                  pools: { type: array, items: { $ref: "#/components/schemas/Pool" } }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    Workers:
      type: object
      required: [workers, projects, by_hand, abandoned]
      properties:
        workers:
          type: array
          description: One that has died is here until another starts on its host, or for a day.
          items: { $ref: "#/components/schemas/Worker" }
        projects: { type: array, items: { $ref: "#/components/schemas/WorkerProject" } }
        by_hand:
          description: The runs of `pwc-run run`.
          $ref: "#/components/schemas/WorkerRuns"
        abandoned:
          description: Runs that are recorded as running, but whose runtime has died.
          $ref: "#/components/schemas/WorkerRuns"

    Worker:
      type: object
      required: [host, name, alive, slots, nodes, seen, lease_age_seconds, running]
      properties:
        host: { type: string }
        name: { type: string, description: Its number on its host. }
        alive: { type: boolean }
        slots: { type: integer }
        nodes:
          type: array
          items:
            type: object
            required: [name, slots, takes_any]
            properties:
              name: { type: string }
              slots: { type: integer }
              takes_any:
                type: boolean
                description: Otherwise it takes only the runs that name it in `exec_node`.
        seen:
          description: It is renewed every ten minutes.
          $ref: "#/components/schemas/Time"
        lease_age_seconds: { type: [integer, "null"], description: Only MySQL has leases. }
        running: { $ref: "#/components/schemas/WorkerRuns" }

    WorkerProject:
      type: object
      required: [project, service, last_tick, ticks, running]
      properties:
        project: { type: string, description: "Its name, or else the path of its plan." }
        service: { $ref: "#/components/schemas/WorkerService" }
        last_tick: { $ref: "#/components/schemas/OptionalTime" }
        ticks:
          type: array
          description: Those of the last day. Ticks that share their slots have one row.
          items:
            type: object
            required: [host, only, slots, seen]
            properties:
              host: { type: string }
              only: { type: [string, "null"], description: The file of `--only`. }
              slots: { type: integer }
              seen: { $ref: "#/components/schemas/Time" }
        running:
          description: The runs of its ticks.
          $ref: "#/components/schemas/WorkerRuns"

    WorkerService:
      type: string
      description: >-
        Ticks, or a worker that follows the plan, register runs as usual. They have stopped if a due
        run has waited for one ten minutes longer than usual, or none has come for 25 hours. If none
        ever has, a worker is alive, or only `pwc-run run` is at work, or nothing is.
      enum: [ticked, ticks-stopped, workers, by-hand, unserved]

    WorkerRuns:
      type: object
      description: The one that has run the longest comes first.
      required: [count, first]
      properties:
        count: { type: integer }
        first:
          type: array
          items:
            type: object
            required: [id, host, started]
            properties:
              id: { type: string }
              host: { type: [string, "null"] }
              started: { $ref: "#/components/schemas/OptionalTime" }

    Pool:
      type: object
      required: [name, project, size, holders, reserved_for, queue]
      properties:
        name: { type: string }
        project: { type: string }
        size: { type: integer }
        holders: { $ref: "#/components/schemas/FirstNames" }
        reserved_for:
          description: Only backfills have kept these runs out, so the next places are theirs.
          $ref: "#/components/schemas/FirstNames"
        queue:
          description: These runs could start if the pool had room. The next comes first.
          $ref: "#/components/schemas/FirstNames"
