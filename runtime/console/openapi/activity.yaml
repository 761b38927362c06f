paths:
  /audit:
    get:
      operationId: listAudit
      summary: Who changed what by hand, the newest first
      description: >-
        With `dates` or `filter`, a record has only the runs that fit, and the filter also applies
        to jobs and products. A page has 50 unless `limit` asks for up to 1,000. Only so much is
        read for one page, so it may be short or empty: only a null `next` is the end.
      tags: [activity]
      parameters:
        - $ref: "#/components/parameters/Dates"
        - $ref: "#/components/parameters/Filter"
        - name: user
          in: query
          description: Only the records of this user.
          schema: { type: string }
        - name: action
          in: query
          description: Only the records of this action, such as `rerun`.
          schema: { type: string }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of records.
          content:
            application/json:
              schema:
                type: object
                required: [records, next]
                properties:
                  records: { type: array, items: { $ref: "#/components/schemas/AuditRecord" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

  /audit/{number}/subjects:
    get:
      operationId: listAuditSubjects
      summary: All the runs, or the jobs or products, that one action changed
      description: A page has 200 unless `limit` asks for up to 20,000.
      tags: [activity]
      parameters:
        - name: number
          in: path
          required: true
          description: The record's number.
          schema: { type: integer }
        - $ref: "#/components/parameters/Dates"
        - $ref: "#/components/parameters/Filter"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of them.
          content:
            application/json:
              schema:
                type: object
                required: [count, runs, names, next]
                properties:
                  count: { type: integer, description: Those of all pages. }
                  runs:
                    type: array
                    items:
                      type: object
                      required: [id, date]
                      properties:
                        id: { type: string }
                        date: { $ref: "#/components/schemas/Date" }
                  names: { type: array, items: { type: string } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

  /alerts:
    get:
      operationId: listAlerts
      summary: The rows of `pwc-run alerts --format jsonl`, the newest first
      description: >-
        A page has 50 unless `limit` asks for up to 500. A filter reads 2,000 alerts for one page,
        so that may be short or empty: only a null `next` is the end.
      tags: [activity]
      parameters:
        - name: filter
          in: query
          description: The alerts whose texts hold a match of this regular expression.
          schema: { type: string }
        - name: undelivered
          in: query
          description: Only those that have yet to go through one of their channels.
          schema: { type: boolean }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of alerts.
          content:
            application/json:
              schema:
                type: object
                required: [alerts, next]
                properties:
                  alerts: { type: array, items: { $ref: "#/components/schemas/Alert" } }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

components:
  schemas:
    AuditRecord:
      type: object
      description: A row of `pwc-run audit --format jsonl`, with only the first 5 ids and names.
      required:
        [time, user, account, host, action, request, ids, names, number, run_count, name_count, dates]
      properties:
        time: { $ref: "#/components/schemas/Time" }
        user: { type: string }
        account: { type: [string, "null"], description: The user acted through this account. }
        host: { type: [string, "null"] }
        action: { type: string }
        request: { type: [string, "null"], description: What the action was asked. }
        ids: { type: array, items: { type: string } }
        names: { type: array, items: { type: string }, description: "Jobs, products or projects." }
        number: { type: integer }
        run_count: { type: integer }
        name_count: { type: integer }
        dates:
          type: [string, "null"]
          description: The date of its runs, or FROM,TO.

    Alert:
      type: object
      description: A row of `pwc-run alerts --format jsonl`.
      required:
        [event, id, alert, project, time, summary, text, for_contacts, delivered, deliveries]
      properties:
        event: { type: string, enum: [failed, timedout, late, will-be-late, test] }
        id: { type: string, description: "The run that it is about, unless it is a test." }
        alert: { type: string, description: Receivers know the alert by this. }
        project: { type: [string, "null"] }
        time: { $ref: "#/components/schemas/Time" }
        summary: { type: string }
        text: { type: string }
        for_contacts: { type: boolean, description: It is for the contacts of an SLA. }
        delivered: { type: boolean }
        deliveries: { type: array, items: { $ref: "#/components/schemas/Delivery" } }

    Delivery:
      type: object
      required: [channel, delivered, next_try, failures, problem]
      properties:
        channel: { type: string, enum: [command, mail, webhook] }
        delivered: { $ref: "#/components/schemas/OptionalTime" }
        next_try: { $ref: "#/components/schemas/OptionalTime" }
        failures: { type: integer }
        problem: { type: [string, "null"], description: Why the last try failed. }
