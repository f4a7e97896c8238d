# Draws the README's picture with the installed package.
#   Rscript tools/figure.R

library(exactmarkov)
set.seed(1)
plots <- list(plot(dag_posterior(swiss)), plot(fiber_test(HairEyeColor, ~ (Hair + Eye + Sex)^2)))

png("docs/overview.png", width = 1600, height = 520, res = 120)
for (i in 1:2) print(plots[[i]], vp = grid::viewport(x = i / 2 - 0.25, width = 0.5))
invisible(dev.off())
