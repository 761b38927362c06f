paths:
  /runs/{id}/log:
    get:
      operationId: readLog
      summary: A part of a log, as text
      description: >-
        Without `from` or `before` it is the log's end. To follow a log, ask `from` each answer's
        `end`, with its `attempt` and `step`, until it is `over` and `end` is `size`. Offsets count
        the log's own bytes, and one that it does not have is moved to the nearest. The text has no
        codes for colours or the cursor, `\n` for each line's end, and U+FFFD for what is not UTF-8.
      tags: [logs]
      parameters:
        - $ref: "#/components/parameters/RunId"
        - $ref: "#/components/parameters/RunDate"
        - $ref: "#/components/parameters/LogAttempt"
        - $ref: "#/components/parameters/LogStep"
        - name: from
          in: query
          description: The part begins at this offset.
          schema: { type: integer, minimum: 0 }
        - name: before
          in: query
          description: The part ends at this offset.
          schema: { type: integer, minimum: 0 }
        - name: bytes
          in: query
          description: The most that the part may have.
          schema: { type: integer, minimum: 1024, maximum: 262144, default: 65536 }
      responses:
        "200":
          description: The part. Without `step`, it is of the `main_step`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/LogText" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/log/search:
    get:
      operationId: searchLog
      summary: The lines of an attempt's logs that hold a text
      description: >-
        Without `step`, the logs of all steps are searched. A page has 100 lines unless `limit` asks
        for up to 1,000. It covers about 16 MiB at most, so it may be short or empty: only a null
        `next` is the end.
      tags: [logs]
      parameters:
        - $ref: "#/components/parameters/RunId"
        - $ref: "#/components/parameters/RunDate"
        - $ref: "#/components/parameters/LogAttempt"
        - $ref: "#/components/parameters/LogStep"
        - name: text
          in: query
          required: true
          description: One line of 256 bytes at most. The letters of ASCII match in either case.
          schema: { type: string, minLength: 1 }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of lines.
          content:
            application/json:
              schema:
                type: object
                required: [matches, bytes_left, next]
                properties:
                  matches: { type: array, items: { $ref: "#/components/schemas/LogMatch" } }
                  bytes_left: { type: integer, description: So much is yet to be searched. }
                  next: { $ref: "#/components/schemas/Next" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/log/download:
    get:
      operationId: downloadLog
      summary: An attempt's output, byte for byte
      description: >-
        Without `step`, the logs of all steps follow one another. Each is as long as it was when the
        request came. If they are tails from the store, the file's name ends in `.tail.log`.
      tags: [logs]
      parameters:
        - $ref: "#/components/parameters/RunId"
        - $ref: "#/components/parameters/RunDate"
        - $ref: "#/components/parameters/LogAttempt"
        - $ref: "#/components/parameters/LogStep"
      responses:
        "200":
          description: The bytes.
          content:
            application/octet-stream: {}
        default: { $ref: "#/components/responses/Error" }

components:
  parameters:
    LogAttempt:
      name: attempt
      in: query
      description: The default is the last.
      schema: { type: integer, minimum: 1 }
    LogStep:
      name: step
      in: query
      description: The `path` of a workflow's step.
      schema: { type: string }

  schemas:
    LogText:
      type: object
      required:
        [attempt, over, source, host, note, steps, main_step, step, first, size, start, end, text]
      properties:
        attempt: { type: integer }
        over: { type: boolean, description: The attempt has ended. }
        source:
          type: string
          description: With `store`, the file cannot be read on this host, and its tail is read.
          enum: [file, store, none]
        host:
          type: [string, "null"]
          description: The other host that the attempt ran on, if its files are not here.
        note: { type: [string, "null"], description: "Where the file is, unless it is read." }
        steps:
          type: array
          description: The last 1,000 steps that have logs, in the order of starting.
          items:
            type: object
            required: [step, size]
            properties:
              step: { type: string }
              size: { type: integer }
        main_step:
          type: [string, "null"]
          description: The step that failed the run, or else the latest.
        step: { type: [string, "null"], description: The rest is about this step's log. }
        first: { type: integer, description: A tail has nothing before this offset. }
        size: { type: integer }
        start: { type: integer }
        end: { type: integer }
        text: { type: string }

    LogMatch:
      type: object
      required: [step, offset, text]
      properties:
        step: { type: [string, "null"] }
        offset:
          type: integer
          description: The line begins here. One of over 2 KiB counts as several.
        text: { type: string, description: As much of the line as lies around the match. }
