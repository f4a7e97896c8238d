destination: site

template:
  bootstrap: 5

reference:
  - title: Which causal structure do these data support?
    contents:
      - dag_posterior
      - has_concept("causal graphs")
  - title: Scores
    contents:
      - has_concept("local scores")
  - title: Does this model fit this table or network?
    contents:
      - fiber_test
      - has_concept("exact tests")
  - title: Models
    contents:
      - has_concept("models")
  - title: Markov bases
    contents:
      - has_concept("Markov bases")
  - title: Limits and options
    contents:
      - exactmarkov_limits

articles:
  - title: Start here
    navbar: ~
    contents:
      - exactmarkov
      - switching
  - title: By job
    navbar: By job
    contents:
      - causal-graphs
      - effects
      - predictions
      - dependent-rows
      - hidden-causes
      - incomplete-data
      - kang-experiment
      - tables
      - regression
      - estimates
      - networks
      - counting
      - markov-bases
  - title: Methods
    navbar: Methods
    contents:
      - methods-models
      - methods-dags
      - methods-chains
      - methods-hidden
      - methods-fibers
