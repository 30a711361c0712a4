name: memlint
description: Lint the Markdown memory of coding agents, annotate the change and feed code scanning.
branding:
  icon: check-circle
  color: purple

inputs:
  paths:
    description: Trees, folders or notes to lint, one a line. By default, the whole repository.
    default: ""
  config:
    description: A config file. By default, .memlint.toml or pyproject.toml at the root.
    default: ""
  fail-on:
    description: The lowest severity that fails the step (error, warning, info or never). By default, as configured.
    default: ""
  base:
    description: >-
      Fail only on findings that this branch, tag or commit lacks.
      "auto" takes it from a pull request, merge queue or push. "none" fails on all findings.
    default: auto
  upload-sarif:
    description: Whether to upload the findings to code scanning (true or false).
    default: "true"
  category:
    description: The code scanning category. Each use of this action in one job needs its own.
    default: memlint
  working-directory:
    description: The folder of the checkout, which paths and config are relative to.
    default: .
  token:
    description: Fetches the base when the checkout kept no credentials.
    default: ${{ github.token }}

outputs:
  errors:
    description: The number of errors; new ones only, when there is a base.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings; new ones only, when there is a base.
    value: ${{ steps.lint.outputs.warnings }}
  infos:
    description: The number of info findings; new ones only, when there is a base.
    value: ${{ steps.lint.outputs.infos }}
  existing:
    description: The number of findings that the base has too.
    value: ${{ steps.lint.outputs.existing }}
  base:
    description: The commit that findings were compared with. Empty when there is none.
    value: ${{ steps.base.outputs.commit }}
  sarif-file:
    description: The path of the SARIF file.
    value: ${{ steps.lint.outputs.sarif-file }}
  json-file:
    description: The path of the JSON report.
    value: ${{ steps.lint.outputs.json-file }}
  markdown-file:
    description: The path of the whole review table.
    value: ${{ steps.lint.outputs.markdown-file }}
  patch-file:
    description: The path of the patch of safe fixes. Empty when there is nothing to fix.
    value: ${{ steps.lint.outputs.patch-file }}

# Python runs with -I throughout, so that no file of the checkout and no PYTHON* variable can stand in for a module.
runs:
  using: composite
  steps:
    - name: Find Python
      id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: ">=3.11 <3.14"
        update-environment: false

    - name: Install memlint
      id: install
      shell: bash
      env:
        MEMLINT_FOUND_PYTHON: ${{ steps.python.outputs.python-path }}
        MEMLINT_PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        source "$GITHUB_ACTION_PATH/action/step.sh" install

    - name: Find the base
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MEMLINT_FOUND_PYTHON: ${{ steps.python.outputs.python-path }}
        MEMLINT_PYTHON: ${{ steps.install.outputs.python }}
        MEMLINT_BASE: ${{ inputs.base }}
        MEMLINT_TOKEN: ${{ inputs.token }}
      run: |
        source "$GITHUB_ACTION_PATH/action/step.sh" base

    - name: Lint
      id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MEMLINT_FOUND_PYTHON: ${{ steps.python.outputs.python-path }}
        MEMLINT_PYTHON: ${{ steps.install.outputs.python }}
        MEMLINT_PATHS: ${{ inputs.paths }}
        MEMLINT_CONFIG: ${{ inputs.config }}
        MEMLINT_FAIL_ON: ${{ inputs.fail-on }}
        MEMLINT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        MEMLINT_SINCE: ${{ steps.base.outputs.commit }}
      run: |
        source "$GITHUB_ACTION_PATH/action/step.sh" lint

    - name: Upload to code scanning
      id: upload
      if: steps.lint.outputs.upload == 'true'
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        checkout_path: ${{ steps.lint.outputs.root }}
        category: ${{ inputs.category }}

    - name: Pass or fail
      id: verdict
      shell: bash
      env:
        MEMLINT_FOUND_PYTHON: ${{ steps.python.outputs.python-path }}
        MEMLINT_PYTHON: ${{ steps.install.outputs.python }}
        MEMLINT_FAILING: ${{ steps.lint.outputs.failing }}
        MEMLINT_UPLOAD_OUTCOME: ${{ steps.upload.outcome }}
      run: |
        source "$GITHUB_ACTION_PATH/action/step.sh" verdict
