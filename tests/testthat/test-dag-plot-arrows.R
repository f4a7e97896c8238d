test_that("every arrow points down the page", {
  set.seed(1)
  chain <- data.frame(from = 2:16, to = 1:15)[sample(15), ]
  for (dag in list(read_dag(chain), dag_random(20), read_dag(lower.tri(diag(8))))) {
    plot <- plot(dag)
    edges <- plot$layers[[1]]$geom_params$edges
    expect_gt(min(plot$data$y[edges$from] - plot$data$y[edges$to]), 0)
  }
})
