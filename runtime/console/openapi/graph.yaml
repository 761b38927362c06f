paths:
  /graph:
    get:
      operationId: getGraph
      summary: The graph around a run or a job
      description: >-
        It has about 40 nodes on each side at most. Of many neighbours, the worrying ones and one of
        each job are given, and a rest sums up the others. A job needs another if a run of its last
        seven dates does.
      tags: [graph]
      parameters:
        - $ref: "#/components/parameters/GraphRun"
        - $ref: "#/components/parameters/GraphJob"
        - $ref: "#/components/parameters/GraphDate"
        - name: up
          in: query
          description: How many steps to go upstream.
          schema: { type: integer, minimum: 0, maximum: 50, default: 2 }
        - name: down
          in: query
          description: How many steps to go downstream.
          schema: { type: integer, minimum: 0, maximum: 50, default: 2 }
      responses:
        "200":
          description: The graph.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Graph" }
        default: { $ref: "#/components/responses/Error" }

  /graph/neighbours:
    get:
      operationId: listNeighbours
      summary: What a run or job needs directly, or what needs it
      description: >-
        The most worrying comes first. Downstream of a run are the runs of the store's dates that
        need it, and the next of each job that has none on those.
      tags: [graph]
      parameters:
        - $ref: "#/components/parameters/GraphRun"
        - $ref: "#/components/parameters/GraphJob"
        - $ref: "#/components/parameters/GraphDate"
        - name: side
          in: query
          description: The default is upstream.
          schema: { $ref: "#/components/schemas/GraphSide" }
        - name: standing
          in: query
          description: Only the neighbours that stand so.
          schema: { $ref: "#/components/schemas/GraphStanding" }
        - name: search
          in: query
          description: Only the neighbours whose names hold this text.
          schema: { type: string }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of them. The counts are of all.
          content:
            application/json:
              schema:
                type: object
                required: [standings, neighbours, next]
                properties:
                  standings: { $ref: "#/components/schemas/GraphStandings" }
                  neighbours:
                    type: array
                    items:
                      type: object
                      required: [node, products]
                      properties:
                        node: { $ref: "#/components/schemas/GraphNode" }
                        products: { $ref: "#/components/schemas/GraphProducts" }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/upstream:
    get:
      operationId: listUpstream
      summary: All that a run depends on, as `pwc-run upstream` lists it
      tags: [graph]
      parameters:
        - $ref: "#/components/parameters/RunId"
        - $ref: "#/components/parameters/RunDate"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of the tree, depth first.
          content:
            application/json:
              schema:
                type: object
                required: [id, state, is_in_plan, dependencies, next]
                properties:
                  id: { type: string }
                  state: { $ref: "#/components/schemas/State" }
                  is_in_plan:
                    type: boolean
                    description: If it is not, what the run needs is not known.
                  dependencies:
                    type: array
                    items: { $ref: "#/components/schemas/Dependency" }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/workflow:
    get:
      operationId: getWorkflow
      summary: The workflow of a coordinator's action, and the way that the run has taken
      tags: [graph]
      parameters:
        - $ref: "#/components/parameters/RunId"
        - $ref: "#/components/parameters/RunDate"
        - name: inside
          in: query
          description: The names of the steps that lead down to a sub-workflow, outermost first.
          schema: { type: array, items: { type: string } }
      responses:
        "200":
          description: >-
            The run starts at the first node. There are none for a PBC run, or for one that is in no
            plan any more.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Workflow" }
        default: { $ref: "#/components/responses/Error" }

components:
  parameters:
    GraphRun:
      name: run
      in: query
      description: The id of the run at the centre, which need not be registered. Give this or `job`.
      schema: { type: string }
    GraphJob:
      name: job
      in: query
      description: The name of the job at the centre. The nodes are then jobs, and not runs.
      schema: { type: string }
    GraphDate:
      name: date
      in: query
      description: >-
        For a run, its date. For a job, the last date whose runs count, which is by default the last
        on which its project has any.
      schema: { $ref: "#/components/schemas/Date" }

  schemas:
    Graph:
      type: object
      required: [date, nodes, edges, rests, is_full, is_cut_short]
      properties:
        date: { $ref: "#/components/schemas/Date" }
        nodes:
          type: array
          description: The centre comes first. Edges and rests name nodes by their positions.
          minItems: 1
          items:
            type: object
            required: [node, upstream, downstream]
            properties:
              node: { $ref: "#/components/schemas/GraphNode" }
              upstream:
                type: integer
                description: How many neighbours it has on that side, in this graph or not.
              downstream: { type: integer }
        edges:
          type: array
          description: "`to` needs `from`."
          items:
            type: object
            required: [from, to, products]
            properties:
              from: { type: integer }
              to: { type: integer }
              products: { $ref: "#/components/schemas/GraphProducts" }
        rests:
          type: array
          description: Each sums up the neighbours that are left out on one side of its owners.
          items:
            type: object
            required: [side, owners, standings]
            properties:
              side: { $ref: "#/components/schemas/GraphSide" }
              owners: { type: array, minItems: 1, items: { type: integer } }
              standings: { $ref: "#/components/schemas/GraphStandings" }
        is_full:
          type: boolean
          description: Some nodes within the depths were not followed, for lack of room.
        is_cut_short:
          type: boolean
          description: >-
            A product is needed by over 50,000 runs, so only those of the nearest dates are counted.

    GraphNode:
      type: object
      required: [kind, name, standing, note, late, source, run]
      properties:
        kind:
          type: string
          enum: [run, job, data]
          description: Data is a product that no run makes.
        name: { type: string }
        standing: { $ref: "#/components/schemas/GraphStanding" }
        note: { type: [string, "null"] }
        late:
          type: [string, "null"]
          description: The deadline that it has missed, unless it has succeeded since.
        source:
          type: [string, "null"]
          enum: [looked_for, picked, awaited, external, nowhere, null]
          description: Where data is to come from. `picked` is by `latest` or `future`.
        run:
          type: [object, "null"]
          description: >-
            The run. For a job, the most worrying run of the last date on which it has registered
            ones.
          required: [id, job, date, state, started, finished]
          properties:
            id: { type: string }
            job: { type: string }
            date: { $ref: "#/components/schemas/Date" }
            state: { $ref: "#/components/schemas/GraphState" }
            started: { $ref: "#/components/schemas/OptionalTime" }
            finished: { $ref: "#/components/schemas/OptionalTime" }

    GraphSide:
      type: string
      enum: [upstream, downstream]
    GraphState:
      description: It is null for a run that is not registered, or a step that is not reached.
      oneOf:
        - $ref: "#/components/schemas/State"
        - type: "null"
    GraphStanding:
      type: string
      description: >-
        A run's state, or `paused` for a waiting run of a paused job. A run that is not registered
        is `unregistered` if another waits for it, `assumed` if it counts as met, and otherwise
        `planned`. Data is `missing` or `provided` as far as the store says, and otherwise
        `outside`.
      enum:
        - failed
        - timedout
        - missing
        - unregistered
        - suspended
        - paused
        - discarded
        - skipped
        - running
        - waiting
        - outside
        - succeeded
        - provided
        - assumed
        - planned
    GraphStandings:
      type: array
      description: The most worrying comes first.
      items:
        type: object
        required: [standing, count]
        properties:
          standing: { $ref: "#/components/schemas/GraphStanding" }
          count: { type: integer }
    GraphProducts:
      type: object
      description: The products that pass between two nodes, of which the first five are named.
      required: [count, first]
      properties:
        count: { type: integer }
        first: { type: array, maxItems: 5, items: { type: string } }

    Dependency:
      type: object
      description: >-
        The run needs this product, or else the producer of the nearest row above that has less
        depth does. A product with several producers comes once for each.
      required: [depth, product, producer, state, source]
      properties:
        depth: { type: integer }
        product: { type: string }
        producer:
          type: [string, "null"]
          description: A run's id.
        state: { $ref: "#/components/schemas/GraphState" }
        source:
          type: string
          description: Where the product comes from, in words.

    Workflow:
      type: object
      required: [nodes, edges]
      properties:
        nodes:
          type: array
          items:
            type: object
            required: [name, kind, type, calls_workflow, state, is_bypassed, obstacle, step]
            properties:
              name: { type: string }
              kind: { type: string, enum: [action, decision, fork, join, end, kill] }
              type:
                type: [string, "null"]
                description: An action's element, such as `hive`.
              calls_workflow: { type: boolean }
              state: { $ref: "#/components/schemas/GraphState" }
              is_bypassed:
                type: boolean
                description: The run has not come here, and no longer can.
              obstacle:
                type: [string, "null"]
                description: Why the runtime cannot run the node.
              step:
                description: The record of an action or decision that has begun.
                oneOf:
                  - $ref: "#/components/schemas/RunStep"
                  - type: "null"
        edges:
          type: array
          description: They name nodes by their positions.
          items:
            type: object
            required: [from, to, kind, is_taken, condition]
            properties:
              from: { type: integer }
              to: { type: integer }
              kind: { type: string, enum: [next, error, case, default] }
              is_taken: { type: boolean }
              condition: { type: [string, "null"] }
