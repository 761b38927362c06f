paths:
  /grid/jobs:
    get:
      operationId: getGridJobs
      summary: The rows of the grid
      description: >-
        Every job of the store, with its source folder. A job's number is its place in `names`, from
        0, and never changes. The answer holds until `/grid/cells` gives another `edition`.
      tags: [jobs]
      responses:
        "200":
          description: The jobs.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/GridJobs" }
        default: { $ref: "#/components/responses/Error" }

  /grid/cells:
    get:
      operationId: getGridCells
      summary: The runs of each job on some dates, counted by state
      tags: [jobs]
      parameters:
        - name: days
          in: query
          description: How many dates there are.
          schema: { type: integer, minimum: 1, maximum: 62, default: 14 }
        - name: until
          in: query
          description: >-
            The last of them. The default is the store's last date, or tomorrow if the store has
            runs both now and beyond that.
          schema: { $ref: "#/components/schemas/Date" }
      responses:
        "200":
          description: The cells.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/GridCells" }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    GridJobs:
      type: object
      required: [edition, projects, folders, names, job_folders, paused]
      properties:
        edition: { type: integer }
        projects:
          type: array
          items:
            type: object
            required: [name, plan, zone]
            properties:
              name: { type: [string, "null"] }
              plan: { type: [string, "null"], description: Where its plan was deployed from. }
              zone: { type: string, description: The zone of its dates. }
        folders:
          type: array
          items:
            type: object
            required: [project, path]
            properties:
              project: { type: integer, description: A place in `projects`. }
              path:
                type: [string, "null"]
                description: It is relative to the project's root, and null for jobs that have left.
        names: { type: array, items: { type: string } }
        job_folders:
          type: array
          description: For each job, a place in `folders`.
          items: { type: integer }
        paused:
          type: array
          description: The numbers of the jobs that are paused.
          items: { type: integer }

    GridCells:
      type: object
      required: [edition, first_date, last_date, cells, columns]
      properties:
        edition: { type: integer }
        first_date: { type: [string, "null"], description: The store's first date with a run. }
        last_date: { type: [string, "null"], description: Its last. }
        cells:
          type: array
          description: Each cell that occurs, once.
          items: { $ref: "#/components/schemas/GridCell" }
        columns:
          type: array
          items:
            type: object
            description: >-
              The first `lengths[0]` jobs have the cell with the place `cells[0]`, the next
              `lengths[1]` have `cells[1]`, and so on. The jobs after those have no runs.
            required: [date, lengths, cells]
            properties:
              date: { $ref: "#/components/schemas/Date" }
              lengths: { type: array, items: { type: integer } }
              cells: { type: array, items: { type: integer } }

    GridCell:
      type: object
      description: How many runs a job has in each state on a date. A count of 0 is left out.
      properties:
        waiting: { type: integer }
        running: { type: integer }
        succeeded: { type: integer }
        failed: { type: integer }
        suspended: { type: integer }
        timedout: { type: integer }
        skipped: { type: integer }
        discarded: { type: integer }
        late:
          type: integer
          description: So many of those have missed a deadline, and have still not succeeded.
