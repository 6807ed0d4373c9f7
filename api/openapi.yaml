openapi: 3.0.3
info:
  title: gpserver
  version: "1"
  description: |
    Gaussian-process regression over HTTP.

    - Every number is in the units of your x and y. Under `transform: log`, the kernel, `noise_variance`,
      `prior_mean` and `components` are on the log scale.
    - Spreads are variances. `_f` is the latent function, and `_y` a new noisy observation.
    - An unknown field, a `null` among numbers or a ragged row is an error that says where.

    Wherever `x` goes in as JSON, a table may go instead: a `text/csv` body, or a form with the file in `data`.
    Every other field may then be a query parameter or a form field. Any other body is read as JSON.
    A body may have `Content-Encoding: gzip`.
servers:
  - url: /
security:
  - key: []
  - {}
tags:
  - { name: models, description: "Fit, change and read models." }
  - { name: posterior, description: Ask a model. These calls change nothing. }
  - { name: studies, description: "Bayesian optimisation: ask where to try next, and tell the result." }
  - { name: plots, description: "Pictures, as SVG and PNG." }
  - { name: tools, description: Calls that need no model. }
  - { name: operation, description: These need no key and show no user data. }

paths:
  /models:
    post:
      tags: [models]
      operationId: createModel
      summary: Fit a new model
      description: A fit that fails within the wait is an error reply, and leaves nothing behind.
      parameters:
        - $ref: "#/components/parameters/Wait"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/FitOptions"
        - $ref: "#/components/parameters/TableOptions"
      requestBody: { $ref: "#/components/requestBodies/Fit" }
      responses:
        "201": { $ref: "#/components/responses/Created" }
        "202": { $ref: "#/components/responses/Fitting" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [models]
      operationId: listModels
      summary: List models, oldest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/After"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [models, next]
                properties:
                  models: { type: array, items: { $ref: "#/components/schemas/Model" } }
                  next: { $ref: "#/components/schemas/Cursor" }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}:
    parameters:
      - $ref: "#/components/parameters/Model"
    put:
      tags: [models]
      operationId: putModel
      summary: Fit a model under a name, or replace one
      description: |
        A replacement keeps the id and takes the next version. The old version serves until the new one is ready.
        A later PUT cancels a pending fit, whose caller gets 409.
      parameters:
        - $ref: "#/components/parameters/Wait"
        - $ref: "#/components/parameters/IfMatch"
        - { name: If-None-Match, in: header, description: Only create; 412 if the model exists., schema: { type: string, enum: ["*"] } }
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/FitOptions"
        - $ref: "#/components/parameters/TableOptions"
      requestBody: { $ref: "#/components/requestBodies/Fit" }
      responses:
        "200": { $ref: "#/components/responses/Model" }
        "201": { $ref: "#/components/responses/Created" }
        "202": { $ref: "#/components/responses/Fitting" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [models]
      operationId: getModel
      summary: Read a model
      parameters:
        - name: wait
          in: query
          description: Seconds to wait for a running or pending fit to end.
          schema: { type: number, format: double, minimum: 0, maximum: 300, default: 0 }
      responses:
        "200": { $ref: "#/components/responses/Model" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [models]
      operationId: deleteModel
      summary: Delete a model, and cancel any fit of it
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "204": { description: Deleted. }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/observations:
    parameters:
      - $ref: "#/components/parameters/Model"
    post:
      tags: [models]
      operationId: addObservations
      summary: Add rows
      description: |
        The rows may bring new category levels. Concurrent calls all count. During a pending fit the answer is 409
        with Retry-After. With `refit`, the rows are added when the new fit is ready, and not at all if it fails.
      parameters:
        - $ref: "#/components/parameters/Wait"
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IdempotencyKey"
        - { name: refit, in: query, schema: { $ref: "#/components/schemas/Refit" } }
        - $ref: "#/components/parameters/TableOptions"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Labelled"
                - type: object
                  properties:
                    noise_variance:
                      description: The noise of the new rows. It is required if the model's noise is per row, and refused otherwise.
                      allOf: [{ $ref: "#/components/schemas/Noise" }]
                    refit: { $ref: "#/components/schemas/Refit" }
            example: { x: [6, 7], "y": [-0.3, 0.7] }
          text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Upload" } }
      responses:
        "200": { $ref: "#/components/responses/Model" }
        "202": { $ref: "#/components/responses/Fitting" }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/data:
    parameters:
      - $ref: "#/components/parameters/Model"
    get:
      tags: [models]
      operationId: getData
      summary: Read the training rows
      responses:
        "200":
          description: The rows, in the order in which they were added.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [version, inputs, target, x, "y"]
                properties:
                  version: { $ref: "#/components/schemas/Version" }
                  inputs: { type: array, items: { $ref: "#/components/schemas/Input" } }
                  target: { type: string }
                  x: { $ref: "#/components/schemas/Rows" }
                  "y": { $ref: "#/components/schemas/Numbers" }
                  noise_variance: { $ref: "#/components/schemas/Variances" }
            text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/predict:
    parameters:
      - $ref: "#/components/parameters/Model"
      - { name: outputs, in: query, explode: false, schema: { $ref: "#/components/schemas/Outputs" } }
      - $ref: "#/components/parameters/Level"
      - { name: noise_variance, in: query, description: The noise of the new observations., schema: { type: number, format: double, minimum: 0 } }
    post:
      tags: [posterior]
      operationId: predict
      summary: Predict
      parameters:
        - $ref: "#/components/parameters/TableOptions"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Unlabelled"
                - type: object
                  properties:
                    outputs: { $ref: "#/components/schemas/Outputs" }
                    level: { $ref: "#/components/schemas/Level" }
                    noise_variance:
                      description: The noise of the new observations. The default is the model's, or its rows' average.
                      allOf: [{ $ref: "#/components/schemas/Noise" }]
            example: { x: [2.5, 6], outputs: [mean, interval_y] }
          text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Upload" } }
      responses:
        "200": { $ref: "#/components/responses/Prediction" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [posterior]
      operationId: predictByQuery
      summary: Predict at rows given in the query
      parameters:
        - name: x
          in: query
          required: true
          description: One for each row, with commas between the inputs.
          schema: { type: array, items: { type: string } }
          example: ["2.5", "6"]
      responses:
        "200": { $ref: "#/components/responses/Prediction" }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/sample:
    parameters:
      - $ref: "#/components/parameters/Model"
    post:
      tags: [posterior]
      operationId: sample
      summary: Draw joint samples from the posterior
      parameters:
        - $ref: "#/components/parameters/DrawOptions"
        - $ref: "#/components/parameters/TableOptions"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Unlabelled"
                - $ref: "#/components/schemas/DrawOptions"
            example: { x: [0, 0.5, 1], count: 3, seed: 1 }
          text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Upload" } }
      responses:
        "200": { $ref: "#/components/responses/Samples" }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/diagnostics:
    parameters:
      - $ref: "#/components/parameters/Model"
    get:
      tags: [posterior]
      operationId: diagnostics
      summary: Score each training row against the prediction from the others
      parameters:
        - $ref: "#/components/parameters/Level"
      responses:
        "200":
          description: Leave-one-out results.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Score"
                  - $ref: "#/components/schemas/LeaveOneOut"
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/score:
    parameters:
      - $ref: "#/components/parameters/Model"
    post:
      tags: [posterior]
      operationId: score
      summary: Score the model on held-out rows
      parameters:
        - $ref: "#/components/parameters/Level"
        - $ref: "#/components/parameters/TableOptions"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Labelled"
                - type: object
                  properties:
                    level: { $ref: "#/components/schemas/Level" }
                    noise_variance: { $ref: "#/components/schemas/Noise" }
            example: { x: [0.5, 1.5], "y": [0.5, 1] }
          text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Upload" } }
      responses:
        "200":
          description: The scores.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Score"
                  - type: object
                    required: ["n", warnings]
                    properties:
                      "n": { type: integer, description: The rows that were scored. }
                      warnings: { $ref: "#/components/schemas/Warnings" }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/compare:
    parameters:
      - $ref: "#/components/parameters/Model"
    post:
      tags: [posterior]
      operationId: compare
      summary: Fit other kernels to the model's data, with its other settings
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kernels]
              properties:
                kernels: { type: array, minItems: 1, maxItems: 16, items: { $ref: "#/components/schemas/Kernel" } }
            example: { kernels: [rbf, matern32] }
      responses:
        "200":
          description: One candidate for each kernel, in the order given. Lower is better in each figure.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [candidates]
                properties:
                  candidates:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [kernel, nlml, bic, loo_nlpd]
                      properties:
                        kernel: { type: string }
                        nlml: { type: number, format: double }
                        bic: { type: number, format: double }
                        loo_nlpd: { type: number, format: double }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/suggest:
    parameters:
      - $ref: "#/components/parameters/Model"
    post:
      tags: [posterior]
      operationId: suggest
      summary: Choose the rows to observe next
      description: |
        Give `bounds` or `candidates`. Each row is chosen as if the pending rows and those before it had come out about as
        predicted. Fewer than `count` come back if no more are left, and 409 if none is.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                goal: { $ref: "#/components/schemas/SuggestGoal" }
                bounds:
                  description: "`[low, high]` for each input. That of a category is null, for all its levels."
                  type: array
                  items:
                    nullable: true
                    anyOf:
                      - { type: array, nullable: true, minItems: 2, maxItems: 2, items: { $ref: "#/components/schemas/Cell" } }
                      - $ref: "#/components/schemas/Cell"
                candidates: { $ref: "#/components/schemas/X" }
                pending: { $ref: "#/components/schemas/X" }
                count: { $ref: "#/components/schemas/Count" }
            example: { goal: maximize, bounds: [[0, 5]], count: 2 }
      responses:
        "200":
          description: The rows, in the order in which they were chosen.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [goal, x, acquisition, version]
                properties:
                  goal: { $ref: "#/components/schemas/SuggestGoal" }
                  x: { $ref: "#/components/schemas/Rows" }
                  acquisition:
                    description: The expected improvement on the best mean at a training row, or for `explore`, `var_f`.
                    type: array
                    items: { type: number, format: double, minimum: 0 }
                  index: { type: array, description: "The place of each row among the candidates, from 0.", items: { type: integer } }
                  version: { $ref: "#/components/schemas/Version" }
        default: { $ref: "#/components/responses/Problem" }

  /studies:
    post:
      tags: [studies]
      operationId: createStudy
      summary: Create a study
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody: { $ref: "#/components/requestBodies/Study" }
      responses:
        "201": { $ref: "#/components/responses/CreatedStudy" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [studies]
      operationId: listStudies
      summary: List studies without their trials, oldest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/After"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [studies, next]
                properties:
                  studies: { type: array, items: { $ref: "#/components/schemas/StudySummary" } }
                  next: { $ref: "#/components/schemas/Cursor" }
        default: { $ref: "#/components/responses/Problem" }

  /studies/{id}:
    parameters:
      - $ref: "#/components/parameters/Study"
    put:
      tags: [studies]
      operationId: putStudy
      summary: Create a study under a name, or join it
      description: |
        Every worker may send the same call. It is 409 if the study has other parameters or another goal.
        A study keeps the `seed` and `lease_seconds` that it was created with.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody: { $ref: "#/components/requestBodies/Study" }
      responses:
        "200": { $ref: "#/components/responses/Study" }
        "201": { $ref: "#/components/responses/CreatedStudy" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      tags: [studies]
      operationId: getStudy
      summary: Read a study, with its trials and the best of them
      responses:
        "200": { $ref: "#/components/responses/Study" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      tags: [studies]
      operationId: deleteStudy
      summary: Delete a study and its trials
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "204": { description: Deleted. }
        default: { $ref: "#/components/responses/Problem" }

  /studies/{id}/ask:
    parameters:
      - $ref: "#/components/parameters/Study"
    post:
      tags: [studies]
      operationId: ask
      summary: Start trials
      description: Fewer than `count` come back if a finite space has no more, and 409 once it is used up.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                count: { $ref: "#/components/schemas/Count" }
            example: { count: 1 }
      responses:
        "200":
          description: The new trials, which are pending.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [trials]
                properties:
                  trials:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [id, parameters]
                      properties:
                        id: { type: string, format: uuid }
                        parameters: { $ref: "#/components/schemas/Point" }
        default: { $ref: "#/components/responses/Problem" }

  /studies/{id}/tell:
    parameters:
      - $ref: "#/components/parameters/Study"
    post:
      tags: [studies]
      operationId: tell
      summary: Record results
      description: |
        All are recorded or none is. A late result counts, and the same result again counts once. Another outcome for
        the id of a told trial is 409, and an unknown id is 404.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [trials]
              properties:
                trials:
                  type: array
                  minItems: 1
                  maxItems: 10000
                  items:
                    type: object
                    description: "`id` or `parameters`, and `value` or `failed`."
                    properties:
                      id: { type: string }
                      parameters: { $ref: "#/components/schemas/Point" }
                      value: { type: number, format: double, nullable: true }
                      failed: { type: boolean }
            example: { trials: [{ parameters: { lr: 0.003, depth: 4, act: relu }, value: 0.12 }] }
      responses:
        "200":
          description: The trials that were told, in the order given, and the best of the whole study.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Results" } }
        default: { $ref: "#/components/responses/Problem" }

  /prior/sample:
    post:
      tags: [tools]
      operationId: samplePrior
      summary: Draw joint samples from a kernel's prior
      description: Parameters that are left out are 1, and `offset` and `origin` are 0.
      parameters:
        - { name: kernel, in: query, schema: { $ref: "#/components/schemas/Kernel" } }
        - $ref: "#/components/parameters/DrawOptions"
        - $ref: "#/components/parameters/TableOptions"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Unlabelled"
                - $ref: "#/components/schemas/DrawOptions"
                - type: object
                  properties:
                    kernel: { $ref: "#/components/schemas/Kernel" }
            example: { kernel: rbf(lengthscale=0.3), x: [0, 0.5, 1], count: 3 }
          text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Upload" } }
      responses:
        "200": { $ref: "#/components/responses/Samples" }
        default: { $ref: "#/components/responses/Problem" }

  /proportion:
    post:
      tags: [tools]
      operationId: proportion
      summary: The Beta posterior of a proportion
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [successes, failures]
              properties:
                successes: { type: number, format: double, minimum: 0 }
                failures: { type: number, format: double, minimum: 0 }
                prior:
                  description: The two parameters of the Beta prior. The default is 1 and 1.
                  allOf: [{ $ref: "#/components/schemas/Pair" }]
                level: { $ref: "#/components/schemas/Level" }
            example: { successes: 7, failures: 3 }
      responses:
        "200":
          description: The mean, and the central interval.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [mean, interval, level]
                properties:
                  mean: { type: number, format: double }
                  interval: { $ref: "#/components/schemas/Pair" }
                  level: { $ref: "#/components/schemas/Level" }
        default: { $ref: "#/components/responses/Problem" }

  /columns:
    post:
      tags: [tools]
      operationId: columns
      summary: Name a table's columns, as a fit would, and show its first rows
      parameters:
        - $ref: "#/components/parameters/TableOptions"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Unlabelled" }
            example: { x: [{ date: "2024-01-31", sales: 12 }] }
          text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Upload" } }
      responses:
        "200":
          description: The columns, from left to right.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [columns]
                properties:
                  columns:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [name, numeric, first]
                      properties:
                        name: { type: string }
                        numeric: { type: boolean, description: "Most of its first values are numbers, so it could be the target." }
                        first: { type: array, items: { type: string }, description: "Up to five cells, shortened." }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/plot.svg:
    get:
      tags: [plots]
      operationId: plotModelSVG
      summary: Draw a model, as SVG
      parameters:
        - $ref: "#/components/parameters/Model"
        - $ref: "#/components/parameters/ModelView"
        - $ref: "#/components/parameters/Frame"
      responses:
        "200": { $ref: "#/components/responses/SVG" }
        default: { $ref: "#/components/responses/Problem" }

  /models/{id}/plot.png:
    get:
      tags: [plots]
      operationId: plotModelPNG
      summary: Draw a model, as PNG
      parameters:
        - $ref: "#/components/parameters/Model"
        - $ref: "#/components/parameters/ModelView"
        - $ref: "#/components/parameters/Frame"
      responses:
        "200": { $ref: "#/components/responses/PNG" }
        default: { $ref: "#/components/responses/Problem" }

  /studies/{id}/plot.svg:
    get:
      tags: [plots]
      operationId: plotStudySVG
      summary: Draw a study's best value by trial, as SVG
      parameters:
        - $ref: "#/components/parameters/Study"
        - $ref: "#/components/parameters/Frame"
      responses:
        "200": { $ref: "#/components/responses/SVG" }
        default: { $ref: "#/components/responses/Problem" }

  /studies/{id}/plot.png:
    get:
      tags: [plots]
      operationId: plotStudyPNG
      summary: Draw a study's best value by trial, as PNG
      parameters:
        - $ref: "#/components/parameters/Study"
        - $ref: "#/components/parameters/Frame"
      responses:
        "200": { $ref: "#/components/responses/PNG" }
        default: { $ref: "#/components/responses/Problem" }

  /prior/plot.svg:
    get:
      tags: [plots]
      operationId: plotPriorSVG
      summary: Draw samples of a kernel's prior, as SVG
      parameters:
        - $ref: "#/components/parameters/PriorView"
        - $ref: "#/components/parameters/Frame"
      responses:
        "200": { $ref: "#/components/responses/SVG" }
        default: { $ref: "#/components/responses/Problem" }

  /prior/plot.png:
    get:
      tags: [plots]
      operationId: plotPriorPNG
      summary: Draw samples of a kernel's prior, as PNG
      parameters:
        - $ref: "#/components/parameters/PriorView"
        - $ref: "#/components/parameters/Frame"
      responses:
        "200": { $ref: "#/components/responses/PNG" }
        default: { $ref: "#/components/responses/Problem" }

  /healthz:
    get:
      tags: [operation]
      operationId: health
      summary: Whether the process answers
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        default: { $ref: "#/components/responses/Problem" }

  /readyz:
    get:
      tags: [operation]
      operationId: readiness
      summary: Whether this replica should get requests
      description: 503 while the database is away, and during shutdown.
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        default: { $ref: "#/components/responses/Problem" }

  /metrics:
    get:
      tags: [operation]
      operationId: metrics
      summary: Prometheus metrics
      security: []
      responses:
        "200":
          description: The metrics of this replica.
          content:
            text/plain: { schema: { type: string } }

  /openapi.yaml:
    get:
      tags: [operation]
      operationId: contract
      summary: This document, which /docs displays
      security: []
      responses:
        "200":
          description: The contract.
          content:
            application/yaml: {}

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: Needed if the server has keys. A read-only key may use every call but those that change something.

  parameters:
    Model:
      name: id
      in: path
      required: true
      description: The model's UUID or its name.
      schema: { type: string }
    Study:
      name: id
      in: path
      required: true
      description: The study's UUID or its name.
      schema: { type: string }
    Wait:
      name: wait
      in: query
      description: Seconds to wait for the fit. If it is still running then, the answer is 202.
      schema: { type: number, format: double, minimum: 0, maximum: 300, default: 25 }
    Limit:
      name: limit
      in: query
      schema: { type: integer, minimum: 1, maximum: 1000, default: 100 }
    After:
      name: after
      in: query
      description: The `next` of the page before.
      schema: { type: string }
    Level:
      name: level
      in: query
      schema: { $ref: "#/components/schemas/Level" }
    IfMatch:
      name: If-Match
      in: header
      description: Make the change only at this version; 412 otherwise.
      schema: { type: string }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        Makes a retried change count once, on any replica. It is scoped to the API key, method and path, and kept for
        24 hours. The same key with another request is 422, and 409 while the first call still waits for its fit.
      schema: { type: string, maxLength: 255 }
    FitOptions:
      name: fit
      in: query
      description: The settings of the fit, each as a parameter of its own, if the body is a table.
      schema: { $ref: "#/components/schemas/FitOptions" }
      example: {}
    DrawOptions:
      name: draw
      in: query
      description: What to draw, each as a parameter of its own, if the body is a table.
      schema: { $ref: "#/components/schemas/DrawOptions" }
      example: {}
    TableOptions:
      name: table
      in: query
      description: How to read a table, each as a parameter of its own.
      schema: { $ref: "#/components/schemas/TableOptions" }
      example: {}
    Frame:
      name: frame
      in: query
      description: The size and title of a picture, each as a parameter of its own.
      example: {}
      schema:
        type: object
        properties:
          width: { type: integer, minimum: 300, maximum: 2000, description: In pixels. The default is 1000. }
          height: { type: integer, minimum: 300, maximum: 2000, description: The default suits the panels. }
          scale: { type: integer, minimum: 1, maximum: 2, description: 2 gives a PNG twice the pixels each way. }
          title: { type: string }
    ModelView:
      name: view
      in: query
      description: What to draw, each as a parameter of its own. In a list, an entry with a comma goes in double quotes.
      example: {}
      schema:
        type: object
        properties:
          kind: { type: string, enum: [curve, map, slices, calibration], description: The default suits the inputs. }
          inputs: { type: string, description: "The inputs to draw, as in `lon,lat`." }
          from: { type: string, description: "Where each of them starts, as a number or a time. An empty entry keeps its default." }
          to: { type: string, description: Where each ends. By default a time runs a fifth past the data. }
          at: { type: string, description: "Values for other inputs, as in `shop:north,price:3`. The default is the median or the commonest level." }
          level: { $ref: "#/components/schemas/Level" }
          samples: { type: integer, minimum: 0, maximum: 10, description: Samples of f to add to a curve. }
          seed: { type: integer, minimum: 0, description: Of the samples. The default is 0. }
          components: { type: boolean, description: Add a panel to a curve for each summand of the kernel. }
    PriorView:
      name: view
      in: query
      required: true
      description: What to draw, each as a parameter of its own.
      example: { kernel: matern32 }
      schema:
        type: object
        required: [kernel]
        properties:
          kernel: { $ref: "#/components/schemas/Kernel" }
          input: { type: string, description: The name of the one input. The default is x1. }
          from: { type: string, description: A number or a time. The default is 0. }
          to: { type: string, description: The default is 10. }
          samples: { type: integer, minimum: 1, maximum: 10, description: The default is 5. }
          seed: { type: integer, minimum: 0, description: The default is 0. }

  headers:
    ETag:
      description: The model's version, in double quotes.
      required: true
      schema: { type: string }
    Location:
      description: The path of the model or study.
      required: true
      schema: { type: string }

  requestBodies:
    Study:
      required: true
      content:
        application/json:
          schema: { $ref: "#/components/schemas/StudySettings" }
          example:
            goal: minimize
            parameters:
              - { name: lr, type: float, low: 0.00001, high: 1, log: true }
              - { name: depth, type: int, low: 1, high: 8 }
              - { name: act, type: category, choices: [relu, tanh] }
    Fit:
      required: true
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Labelled"
              - $ref: "#/components/schemas/FitOptions"
          example: { x: [0, 1, 2, 3, 4, 5], "y": [0, 0.8, 0.9, 0.1, -0.8, -1] }
        text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
        multipart/form-data: { schema: { $ref: "#/components/schemas/Upload" } }

  responses:
    Model:
      description: The model.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
      content:
        application/json: { schema: { $ref: "#/components/schemas/Model" } }
    Created:
      description: The new model, which is ready.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
        Location: { $ref: "#/components/headers/Location" }
      content:
        application/json: { schema: { $ref: "#/components/schemas/Model" } }
    Fitting:
      description: The fit goes on. A new model has the status `fitting`, and one that serves has `pending`.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
        Location: { $ref: "#/components/headers/Location" }
      content:
        application/json: { schema: { $ref: "#/components/schemas/Model" } }
    Prediction:
      description: |
        The outputs that were asked for. With `Accept: text/csv`, the request's columns and then one for each output
        (`mean`, `interval_y_low`, …). A clash of names, a covariance, a gradient or components is then 422.
      headers:
        X-Model-Version: { description: "The version that answered, with CSV.", schema: { type: integer } }
      content:
        application/json: { schema: { $ref: "#/components/schemas/Prediction" } }
        text/csv: { schema: { $ref: "#/components/schemas/CSV" } }
    Samples:
      description: One list for each sample, with a value for each row.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [samples, seed]
            properties:
              samples: { $ref: "#/components/schemas/Matrix" }
              seed: { type: integer, description: Send it again to get the same samples. }
              version: { $ref: "#/components/schemas/Version" }
    Study:
      description: The study.
      content:
        application/json: { schema: { $ref: "#/components/schemas/Study" } }
    CreatedStudy:
      description: The new study.
      headers:
        Location: { $ref: "#/components/headers/Location" }
      content:
        application/json: { schema: { $ref: "#/components/schemas/Study" } }
    SVG:
      description: The picture.
      content:
        image/svg+xml: {}
    PNG:
      description: The picture.
      content:
        image/png: {}
    Healthy:
      description: It is.
      content:
        application/json:
          schema: { type: object, required: [status], properties: { status: { type: string, enum: [ok] } } }
    Problem:
      description: |
        400 malformed; 401 and 403 access; 404; 408 a body that stalled; 409 not ready or in conflict; 412 another
        version; 413 past a limit; 415 a body of the wrong kind; 422 understood but invalid; 429 and 503 busy.
      headers:
        Retry-After: { description: "Seconds to wait, if the same call may then succeed.", schema: { type: integer } }
      content:
        application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } }

  schemas:
    Numbers: { type: array, items: { type: number, format: double } }
    Variances: { type: array, items: { type: number, format: double, minimum: 0 } }
    Matrix: { type: array, items: { $ref: "#/components/schemas/Numbers" } }
    Pair: { type: array, minItems: 2, maxItems: 2, items: { type: number, format: double } }
    Intervals: { type: array, description: The low and high end for each row., items: { $ref: "#/components/schemas/Pair" } }
    Version: { type: integer, format: int64, description: Every change raises it. It is 0 until the first fit is ready. }
    Cursor: { type: string, nullable: true, description: "Pass it as `after`. It is null on the last page." }
    Refit: { type: boolean, description: Learn the hyperparameters again with the original settings. The default is false. }
    Level:
      type: number
      format: double
      description: The probability that an interval holds. The default is 0.95.
      minimum: 0
      exclusiveMinimum: true
      maximum: 1
      exclusiveMaximum: true
    Kernel:
      type: string
      description: |
        The terms `rbf`, `matern12`, `matern32`, `matern52`, `rq`, `periodic`, `linear`, `wiener`, `constant` and
        `white`, joined by `+`, `*` and brackets. A parameter is learned unless it is fixed (`lengthscale=2`); it may
        have a start (`period~12`) or bounds (`lengthscale=0.5..5`). `on=[lon, lat]` limits a term to some inputs.
    Noise:
      description: One variance for all rows, or one for each.
      nullable: true
      oneOf:
        - { type: number, format: double, minimum: 0 }
        - $ref: "#/components/schemas/Variances"
    Cell:
      description: A number, an ISO 8601 time, or a category's level.
      oneOf:
        - { type: number, format: double }
        - { type: string }
        - { type: boolean }
    Rows: { type: array, items: { type: array, items: { $ref: "#/components/schemas/Cell" } } }
    X:
      description: |
        A list of values of one input, of rows, or of records, whose names are matched to the model's in any order
        and letter case. For a model of several inputs, a flat list of that many values is one row.
      anyOf:
        - { type: array, items: { $ref: "#/components/schemas/Cell" } }
        - $ref: "#/components/schemas/Rows"
        - { type: array, items: { type: object } }
    Names:
      description: A list, or text with commas between the entries.
      anyOf:
        - { type: string }
        - { type: array, items: { type: string } }
    DateFormat:
      type: string
      description: |
        How times are written: `dmy`, `mdy`, `ymd` or a strftime pattern, or, for times that are numbers, `unix`,
        `unix_ms` or `excel`. By default it is inferred, and refused if ambiguous.
    CSV: { type: string, example: "x,y\n0,0\n1,0.8\n2,0.9\n3,0.1\n" }
    Upload:
      type: object
      description: The table, and any of the call's other fields and query parameters.
      required: [data]
      properties:
        data: { type: string, format: binary }
      additionalProperties: { type: string }

    Columns:
      type: object
      properties:
        target: { type: string, description: "The column of y. The default is the last, or the model's target." }
        inputs: { $ref: "#/components/schemas/Names" }
        noise_column: { type: string, description: The column of each row's noise variance. }
        types:
          description: "`name:number`, `name:time` or `name:category`, for each column whose type is not to be inferred."
          anyOf:
            - $ref: "#/components/schemas/Names"
            - { type: object, additionalProperties: { type: string } }
        date_format: { $ref: "#/components/schemas/DateFormat" }
        missing:
          description: Further spellings of a missing value.
          allOf: [{ $ref: "#/components/schemas/Names" }]
    TableOptions:
      type: object
      properties:
        target: { type: string, description: "The column of y. The default is the last, or the model's target." }
        inputs: { type: string, description: "The columns to use, with commas between them. The default is all the others." }
        noise_column: { type: string, description: The column of each row's noise variance. }
        types: { type: string, description: "Such as `shop:category,day:time`." }
        date_format: { $ref: "#/components/schemas/DateFormat" }
        missing: { type: string, description: Further spellings of a missing value. }
        delimiter: { type: string, description: "`comma`, `semicolon`, `tab`, `space`, `pipe`, `none` or one character." }
        decimal: { type: string, description: "`point` or `comma`." }
        header: { type: string, description: "`true`, `false`, or the number of the line that names the columns." }
        encoding: { type: string, description: "Such as `windows-1252`." }
    Unlabelled:
      allOf:
        - type: object
          required: [x]
          properties:
            x: { $ref: "#/components/schemas/X" }
        - $ref: "#/components/schemas/Columns"
    Labelled:
      allOf:
        - $ref: "#/components/schemas/Unlabelled"
        - type: object
          properties:
            "y":
              description: One value for each row. It may be left out if `target` names a field of the records.
              allOf: [{ $ref: "#/components/schemas/Numbers" }]
    FitOptions:
      type: object
      properties:
        name:
          type: string
          nullable: true
          description: A name for the model, which may not look like a UUID. POST answers 409 if it is taken.
          pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$"
        kernel:
          description: An expression, or `auto`, the default, for the service to choose one.
          allOf: [{ $ref: "#/components/schemas/Kernel" }]
        noise_variance:
          description: Learned by default. A number holds it fixed, and 0 interpolates. A list gives each row's known noise.
          nullable: true
          allOf: [{ $ref: "#/components/schemas/Noise" }]
        prior_mean:
          type: number
          format: double
          nullable: true
          description: By default a learned constant, whose uncertainty is part of every variance. A number holds it fixed.
        transform:
          type: string
          enum: [auto, none, log]
          description: |
            Of y. `auto` is `log` only where y is positive, the evidence is clear, and `kernel`, `noise_variance` and
            `prior_mean` are at their defaults.
        hyperprior:
          type: string
          enum: [auto, none, weak]
          description: "`weak` adds a weak prior to the likelihood. `auto` does so under 10 rows for each learned hyperparameter."
        method:
          type: string
          enum: [auto, exact, inducing, vecchia]
          description: "`auto` is `exact` up to 5,000 rows. Past that, the service chooses."
        inducing_points: { type: integer, minimum: 1, maximum: 4000, description: "The size of `inducing`, which it implies. By default the service chooses." }
        neighbors: { type: integer, minimum: 1, maximum: 1000, description: "The size of `vecchia`, which it implies. By default the service chooses." }
    DrawOptions:
      type: object
      properties:
        count: { type: integer, minimum: 1, description: The default is 1. }
        seed: { type: integer, minimum: 0, description: The default is a random one. }
        of: { type: string, enum: [f, "y"], description: "The latent function, by default, or noisy observations." }
    Outputs:
      type: array
      description: The default is `mean`, `var_f` and `var_y`. `mean` alone is much the quickest.
      minItems: 1
      items:
        type: string
        enum: [mean, var_f, var_y, interval_f, interval_y, median, cov_f, cov_y, gradient, components]

    Model:
      type: object
      description: What a fit finds is null until the first one is ready.
      additionalProperties: false
      required: [id, name, status, version, created_at, updated_at, "n", inputs, target, method, kernel, terms,
        noise_variance, prior_mean, transform, pending, fit, warnings]
      properties:
        id: { type: string, format: uuid }
        name: { type: string, nullable: true }
        status: { type: string, enum: [fitting, ready, failed] }
        progress: { $ref: "#/components/schemas/Progress" }
        error: { $ref: "#/components/schemas/Problem" }
        version: { $ref: "#/components/schemas/Version" }
        created_at: { type: string, format: date-time }
        updated_at: { type: string, format: date-time }
        "n": { type: integer, description: The number of training rows. }
        inputs: { type: array, items: { $ref: "#/components/schemas/Input" } }
        target: { type: string }
        method: { type: string, nullable: true, enum: [exact, inducing, vecchia, null] }
        inducing_points: { type: integer, description: "With `inducing`." }
        neighbors: { type: integer, description: "With `vecchia`." }
        kernel:
          type: string
          nullable: true
          description: With every parameter given. Posted back with `noise_variance` and `transform`, it gives the same model.
        terms:
          type: array
          description: The kernel's terms from left to right, each with its `kind` and parameters.
          items: { type: object, required: [kind], properties: { kind: { type: string } } }
        noise_variance: { type: number, format: double, minimum: 0, nullable: true, description: Null if each row has its own. }
        mean_noise_variance: { type: number, format: double, minimum: 0, description: "The average, if each row has its own." }
        prior_mean: { type: number, format: double, nullable: true }
        transform: { type: string, nullable: true, enum: [none, log, null] }
        pending:
          type: object
          nullable: true
          description: A replacement or refit that has not succeeded. After a failure it stays until the next change.
          additionalProperties: false
          required: [status]
          properties:
            status: { type: string, enum: [fitting, failed] }
            progress: { $ref: "#/components/schemas/Progress" }
            error: { $ref: "#/components/schemas/Problem" }
        fit:
          type: object
          nullable: true
          required: [nlml, nlml_kind, hyperprior, iterations, evaluations, stop, jitter, seconds]
          properties:
            nlml:
              type: number
              format: double
              description: The negative log marginal likelihood, with no hyperprior. Under `log` it includes the Jacobian.
            nlml_kind: { type: string, enum: [exact, bound, approximate] }
            hyperprior: { type: string, enum: [none, weak] }
            iterations: { type: integer }
            evaluations: { type: integer }
            stop: { type: string, description: Why the optimiser stopped. }
            jitter: { type: number, format: double, minimum: 0, description: What was added to the diagonal to factorise it. }
            seconds: { type: number, format: double }
        warnings: { $ref: "#/components/schemas/Warnings" }
    Input:
      type: object
      additionalProperties: false
      required: [name, type]
      properties:
        name: { type: string }
        type: { type: string, enum: [number, time, category], description: A time is counted in days. }
        levels: { type: array, items: { type: string } }
    Progress:
      type: object
      additionalProperties: false
      required: [evaluations, nlml, seconds, queued]
      properties:
        evaluations: { type: integer }
        nlml: { type: number, format: double, nullable: true, description: The best so far on all rows. }
        seconds: { type: number, format: double }
        queued: { type: boolean, description: The fit waits for a replica with room. }
    Warnings:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [code, message]
        properties:
          code: { type: string }
          message: { type: string }
    Prediction:
      type: object
      description: Under `log`, means and variances are moments in y's units, and intervals are quantiles.
      additionalProperties: false
      required: [version]
      properties:
        mean: { $ref: "#/components/schemas/Numbers" }
        median: { $ref: "#/components/schemas/Numbers" }
        var_f: { $ref: "#/components/schemas/Variances" }
        var_y: { $ref: "#/components/schemas/Variances" }
        interval_f: { $ref: "#/components/schemas/Intervals" }
        interval_y: { $ref: "#/components/schemas/Intervals" }
        cov_f: { $ref: "#/components/schemas/Matrix" }
        cov_y: { $ref: "#/components/schemas/Matrix" }
        gradient:
          description: Of the mean, for each row and input.
          allOf: [{ $ref: "#/components/schemas/Matrix" }]
        components:
          type: array
          description: One for each top-level summand of the kernel. Their means and `prior_mean` add up to the prediction.
          items:
            type: object
            additionalProperties: false
            required: [kernel, mean, var_f]
            properties:
              kernel: { type: string }
              mean: { $ref: "#/components/schemas/Numbers" }
              var_f: { $ref: "#/components/schemas/Variances" }
        version: { $ref: "#/components/schemas/Version" }
    Score:
      type: object
      required: [rmse, mae, r2, nlpd, level, coverage, coverage_interval, version]
      properties:
        rmse: { type: number, format: double }
        mae: { type: number, format: double }
        r2: { type: number, format: double, nullable: true, description: Null where y is constant. }
        nlpd: { type: number, format: double, description: The mean negative log predictive density. }
        level: { $ref: "#/components/schemas/Level" }
        coverage: { type: number, format: double, description: The share of rows inside their interval for y. }
        coverage_interval: { $ref: "#/components/schemas/Pair" }
        version: { $ref: "#/components/schemas/Version" }
    LeaveOneOut:
      type: object
      required: [mean, var_y, z, outliers, relevance]
      properties:
        rows: { type: array, items: { type: integer }, description: "The rows that were left out, from 0. An approximation leaves out a sample of up to 5,000." }
        mean: { $ref: "#/components/schemas/Numbers" }
        var_y: { $ref: "#/components/schemas/Variances" }
        z:
          description: The standardised residuals.
          allOf: [{ $ref: "#/components/schemas/Numbers" }]
        outliers:
          type: array
          items:
            type: object
            required: [row, "y", mean, z]
            properties:
              row: { type: integer, description: Counted from 0. }
              "y": { type: number, format: double }
              mean: { type: number, format: double }
              z: { type: number, format: double }
        relevance:
          type: array
          description: Each input's share in the movement of the mean.
          items:
            type: object
            required: [input, share]
            properties:
              input: { type: string }
              share: { type: number, format: double }
    Count: { type: integer, minimum: 1, maximum: 100, default: 1 }
    SuggestGoal: { type: string, enum: [minimize, maximize, explore], default: minimize }
    Choice: { oneOf: [{ type: number, format: double }, { type: string }, { type: boolean }] }
    Point:
      type: object
      description: A value for each parameter, by its name.
      additionalProperties: { $ref: "#/components/schemas/Choice" }
    Parameter:
      type: object
      additionalProperties: false
      required: [name, type]
      properties:
        name: { type: string, minLength: 1, maxLength: 200 }
        type: { type: string, enum: [float, int, category] }
        low: { type: number, format: double, description: The least value of a float or int. }
        high: { type: number, format: double, description: The greatest. }
        log: { type: boolean, description: "Search on a log scale, for which `low` must be positive." }
        choices: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/Choice" } }
    StudySettings:
      type: object
      required: [parameters]
      properties:
        name: { type: string, nullable: true, description: "With POST, 409 if it is taken." }
        goal: { type: string, enum: [minimize, maximize], default: minimize }
        seed: { type: integer, minimum: 0, description: The same seed and results give the same trials. The default is random. }
        lease_seconds:
          type: number
          format: double
          default: 86400
          description: A trial that is pending for longer expires, and its point may be asked again.
        parameters: { type: array, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Parameter" } }
    StudySummary:
      allOf:
        - $ref: "#/components/schemas/StudySettings"
        - type: object
          required: [id, name, created_at, goal, seed, lease_seconds, trial_count]
          properties:
            id: { type: string, format: uuid }
            created_at: { type: string, format: date-time }
            trial_count: { type: integer }
    Study:
      allOf:
        - $ref: "#/components/schemas/StudySummary"
        - $ref: "#/components/schemas/Results"
    Results:
      type: object
      description: "`best` has the best value. `recommended` has the best predicted value, and is the one to use if values are noisy."
      required: [best, recommended, trials]
      properties:
        best: { $ref: "#/components/schemas/LeadingTrial" }
        recommended: { $ref: "#/components/schemas/LeadingTrial" }
        trials:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [id, parameters, state, value]
            properties:
              id: { type: string, format: uuid }
              parameters: { $ref: "#/components/schemas/Point" }
              state: { type: string, enum: [pending, complete, failed, expired] }
              value: { type: number, format: double, nullable: true }
    LeadingTrial:
      type: object
      nullable: true
      description: It is null until a trial is complete.
      additionalProperties: false
      required: [id, parameters, value, predicted_value]
      properties:
        id: { type: string, format: uuid }
        parameters: { $ref: "#/components/schemas/Point" }
        value: { type: number, format: double }
        predicted_value: { type: number, format: double, description: "The median value that the GP expects there, free of noise." }
    Problem:
      type: object
      description: RFC 9457.
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        code: { type: string, description: "Stable, for programs." }
        detail: { type: string, description: "The cause and the fix, for people." }
        field: { type: string, description: "A JSON pointer into the request, such as `/x/3/1`." }
        line: { type: integer, description: "In a table, counted from 1." }
        column: { type: string, description: In a table. }
        request_id: { type: string, description: "As in the X-Request-Id header, and in the log." }
