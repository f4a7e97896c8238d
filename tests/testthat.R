library(testthat)
library(exactmarkov)

test_check("exactmarkov")
