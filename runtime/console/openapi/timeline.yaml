paths:
  /timeline:
    get:
      operationId: getTimeline
      summary: The runs of a date in time, as load and critical paths
      description: Times up to `now` are on record, and later ones are forecast.
      tags: [forecast]
      parameters:
        - $ref: "#/components/parameters/TimelineDate"
        - $ref: "#/components/parameters/ForecastSlots"
        - name: run
          in: query
          description: The id of a run of that date, whose critical path then comes first.
          schema: { type: string }
      responses:
        "200":
          description: The timeline.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Timeline" }
        default: { $ref: "#/components/responses/Error" }

  /timeline/runs:
    get:
      operationId: listTimelineRuns
      summary: The runs of a date, with their recorded or expected times
      description: A page has 50 unless `limit` asks for up to 20,000.
      tags: [forecast]
      parameters:
        - $ref: "#/components/parameters/TimelineDate"
        - $ref: "#/components/parameters/ForecastSlots"
        - name: snapshot
          in: query
          description: >-
            The `snapshot` of an earlier answer. While the console still has that, the page is of
            the same timeline, and takes no new forecast.
          schema: { type: string }
        - $ref: "#/components/parameters/Filter"
        - name: order
          in: query
          description: >-
            The earliest start, the longest duration, or the least time to spare comes first. The
            last has only runs with a deadline.
          schema: { type: string, enum: [start, duration, deadline], default: start }
        - name: from
          in: query
          description: Only runs that finish at this time or later. One with no offset is in UTC.
          schema: { type: string }
        - name: to
          in: query
          description: Only runs that start before this time.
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
                required: [now, snapshot, count, runs, next]
                properties:
                  now: { $ref: "#/components/schemas/Time" }
                  snapshot: { type: string }
                  count: { type: integer, description: The runs of all pages. }
                  runs: { type: array, items: { $ref: "#/components/schemas/TimelineRun" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

components:
  parameters:
    TimelineDate:
      name: date
      in: query
      description: The default is the first current date that has work to do, or else the last.
      schema: { $ref: "#/components/schemas/Date" }

  schemas:
    Timeline:
      type: object
      required:
        - date
        - zone
        - now
        - snapshot
        - basis
        - runs
        - ended
        - stuck
        - untimed
        - start
        - finish
        - deadlines
        - load
        - paths
      properties:
        date: { $ref: "#/components/schemas/Date" }
        zone: { type: string }
        now: { $ref: "#/components/schemas/Time" }
        snapshot: { type: string, description: It is for `/timeline/runs`. }
        basis:
          description: It is null for a past date that needs no forecast.
          oneOf: [{ $ref: "#/components/schemas/ForecastBasis" }, { type: "null" }]
        runs: { type: integer }
        ended: { type: integer, description: "Runs that succeeded, or are skipped or discarded." }
        stuck: { type: integer, description: Runs that do not succeed unless somebody acts. }
        untimed: { type: integer, description: Runs whose finish is not known. }
        start: { $ref: "#/components/schemas/OptionalTime" }
        finish: { $ref: "#/components/schemas/OptionalTime" }
        deadlines: { $ref: "#/components/schemas/ForecastDeadlines" }
        load:
          description: It is null if no run has any times.
          oneOf: [{ $ref: "#/components/schemas/TimelineLoad" }, { type: "null" }]
        paths: { type: array, items: { $ref: "#/components/schemas/TimelinePath" } }

    TimelineLoad:
      type: object
      required: [start, period_seconds, periods, runs_outside]
      properties:
        start: { $ref: "#/components/schemas/Time" }
        period_seconds: { type: integer }
        periods:
          type: array
          items:
            type: object
            required: [runs, deadlines, late]
            properties:
              runs: { type: number, description: "So many run at once, on average." }
              deadlines: { type: integer, description: So many fall within the period. }
              late: { type: integer, description: "So many of those are missed, or will be." }
        runs_outside:
          type: integer
          description: Runs that lie too far from all the others for the periods to cover them.

    TimelinePath:
      type: object
      description: Each run waits last for the one before it, or did so.
      required: [reason, steps]
      properties:
        reason:
          type: string
          description: >-
            Its last run is the one that was named, is among the closest to their deadlines or the
            furthest past them, is held up for good, or is the last to finish.
          enum: [chosen, deadline, stuck, last]
        steps:
          type: array
          minItems: 1
          items:
            type: object
            required: [run, ready, runs_left_out]
            properties:
              run: { $ref: "#/components/schemas/TimelineRun" }
              ready: { $ref: "#/components/schemas/OptionalTime" }
              runs_left_out:
                type: integer
                description: So many runs of a long path come just before this one.

    TimelineRun:
      type: object
      required: [id, date, state, start, start_ms, finish, seconds, deadline, late, stuck, remark]
      properties:
        id: { type: string }
        date: { $ref: "#/components/schemas/Date" }
        state: { $ref: "#/components/schemas/ForecastState" }
        start: { $ref: "#/components/schemas/OptionalTime" }
        start_ms:
          type: [integer, "null"]
          description: The start in milliseconds since 1970, for drawing short runs.
        finish: { $ref: "#/components/schemas/OptionalTime" }
        seconds:
          type: [number, "null"]
          description: From its start to its finish, or to now if it runs and that is not known.
        deadline: { $ref: "#/components/schemas/OptionalTime" }
        late: { type: [boolean, "null"], description: It is null if that is not known. }
        stuck: { type: boolean, description: It does not succeed unless somebody acts. }
        remark: { type: [string, "null"] }
