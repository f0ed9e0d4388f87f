name: a workflow
jobs: {}
