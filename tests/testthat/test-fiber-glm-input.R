cars <- transform(mtcars[c("am", "vs", "carb")], carb = pmin(carb, 4))
values <- function(...) unname(as.matrix(tidy(fiber_glm(...))[c(2, 4:6)]))

test_that("every way to write the same data gives the same answer", {
  want <- values(am ~ vs + carb, cars)
  set.seed(1)
  expect_equal(values(am ~ ., tibble::as_tibble(cars[sample(32), ])), want)
  expect_equal(values(am == 1 ~ vs + carb, cars, binomial), want)
  expect_equal(values(am ~ vs + carb, transform(cars, am = c("no", "yes")[am + 1])), want)
  expect_equal(values(am ~ vs + carb, transform(cars, vs = factor(vs, c(0, 1, 7)))), want)
  cells <- type.convert(as.data.frame(table(cars)), as.is = TRUE)
  expect_equal(values(am ~ ., cells, counts = "Freq"), want)
  pooled <- aggregate(cbind(yes = am, no = 1 - am) ~ vs + carb, cars, sum)
  expect_equal(values(cbind(yes, no) ~ vs + carb, pooled), want)
  expect_equal(values(`a b` ~ `1` + `é [x]`, setNames(cars, c("a b", "1", "é [x]"))), want)
  expect_message(expect_equal(values(am ~ ., rbind(cars, NA)), want), "blank")
  gappy <- rbind(cars, c(1, NA, 2))
  expect_error(values(am ~ ., gappy), "vs", class = "exactmarkov_error_missing")
  expect_message(expect_equal(values(am ~ ., gappy, na = "drop"), want), "Dropped 1 row")
})

test_that("a covariate's units and origin only rescale its coefficient", {
  want <- values(am ~ vs + carb, cars)
  single <- function(x) readBin(writeBin(x, raw(), size = 4), "double", length(x), size = 4)
  for (unit in c(0.1, 1 / 3, pi, 1e-9, 1e9, -2.5)) {
    got <- values(am ~ vs + carb, transform(cars, carb = unit * (carb + 1000)))
    expect_equal(got[1, ], want[1, ])
    expect_equal(sort(got[2, 1:3] * unit), sort(want[2, 1:3]))
  }
  expect_equal(values(am ~ vs + carb, transform(cars, carb = carb + 1e9)), want)
  expect_equal(values(am ~ vs + carb, transform(cars, carb = single(carb / 10)))[1, ], want[1, ])
})

test_that("strata are the same as a factor that is not inferred, and contrasts are kept", {
  expect_equal(
    values(am ~ vs, cars, strata = "carb"), values(am ~ vs + factor(carb), cars, terms = "vs")
  )
  expect_equal(
    values(case ~ induced, transform(infert, stratum = as.character(stratum)), strata = "stratum"),
    values(case ~ induced, infert, strata = "stratum")
  )
  x <- transform(cars, carb = factor(carb))
  contrasts(x$carb) <- contr.treatment(4, 2)
  expect_named(coef(fiber_glm(am ~ carb, x)), c("carb1", "carb3", "carb4"))
})

test_that("bad input gets an error that names its cause", {
  refused <- function(kind, text, formula = am ~ vs, data = cars, ...) {
    expect_error(fiber_glm(formula, data, ...), text, class = paste0("exactmarkov_error_", kind))
  }
  refused("family", "gaussian", family = gaussian())
  refused("family", "probit", family = binomial("probit"))
  refused("response", "above 1", carb ~ vs)
  refused("response", "4 levels", factor(carb) ~ vs)
  refused("response", "whole", I(am / 2) ~ vs, family = poisson())
  refused("response", "negative", cbind(carb, 2 - carb) ~ vs)
  refused("aliased", "1 - vs", am ~ vs + I(1 - vs))
  refused("aliased", "stratum", am ~ vs + carb, strata = "carb")
  refused("aliased", "one level", am ~ factor(vs), cars[cars$vs == 1, ])
  refused("strata", "centre", strata = "centre")
  refused("terms", "carb", terms = "carb")
  refused("formula", "intercept", am ~ 0 + vs)
  refused("formula", "no term", am ~ 1)
  refused("formula", "strata", am ~ vs + strata(carb))
  refused("formula", "random effect", am ~ vs + (1 | carb))
  refused("formula", "cluster", am ~ vs + cluster(carb))
  refused("formula", "survival::strata", am ~ vs + survival::strata(carb))
  refused("formula", "random effect", am ~ vs + (vs | carb))
  refused("formula", "penalised", am ~ vs + s(carb))
  refused("imputations", "imp", data = cbind(rbind(cars, cars), .imp = gl(2, 32)))
  refused("text_numbers", "n/a", am ~ wt, transform(mtcars, wt = replace(wt, 3, "n/a")))
  refused("formula", "absent", am ~ absent)
  refused("missing", "log", am ~ log(vs))
  refused("offset", "log", carb ~ vs + offset(1000 * am), family = poisson())
  refused("column", "vs", data = transform(cars, vs = as.Date("2020-01-01") + vs))
  refused("data", "no rows", data = cars[0, ])
  refused("limit", "events", cbind(1e8 * am, 1) ~ vs)
  refused("argument", "level", level = 95)
  refused("argument", "formula", ~vs)
})

test_that("a frequency table is read as one, and pooled groups draw a warning", {
  cells <- as.data.frame(UCBAdmissions, responseName = "n")
  want <- values(Admit ~ Gender, cells, counts = "n")
  expect_equal(want[1], 0.6102, tolerance = 1e-3)
  expect_message(expect_equal(values(Admit ~ Gender, cells), want), "frequency")
  expect_message(expect_equal(values(Admit ~ . - Dept, cells), want), "frequency")
  expect_equal(values(Admit ~ Gender, cells, counts = FALSE)[1], 0)
  totals <- as.data.frame(addmargins(UCBAdmissions))
  expect_message(expect_equal(values(Admit ~ Gender, totals, counts = "Freq"), want), "total")
  skip_if_not_installed("dplyr")
  grouped <- dplyr::group_by(cars, carb)
  expect_warning(fiber_glm(am ~ vs, grouped), "strata", class = "exactmarkov_warning_groups")
})

test_that("strata may be dates or untidy text, and a formula may convert a date", {
  want <- values(am ~ vs, cars, strata = "carb")
  x <- transform(cars, day = as.Date("2020-01-01") + carb, text = as.character(carb))
  expect_equal(values(am ~ vs, x, strata = "day"), want)
  expect_equal(values(am ~ vs + factor(day), x, terms = "vs"), want)
  x$text[1:2] <- " 4 "
  expect_message(expect_equal(values(am ~ vs, x, strata = "text"), want), "Merged")
})

test_that("a value is missing if it is missing from the model, whatever its column holds", {
  x <- transform(cars, level = replace(pmin(carb, 2), 1:8, NA))
  want <- values(am ~ level, transform(x, level = factor(replace(level, 1:8, 3))))
  expect_equal(values(am ~ addNA(level), x, na = "drop"), want)
  expect_equal(values(am ~ level, transform(x, level = addNA(level))), want)
  complete <- values(am ~ level, x[-(1:8), ])
  expect_message(expect_equal(values(am ~ I(level - mean(level)), x, na = "drop"), complete), "8")
  missing <- "exactmarkov_error_missing"
  expect_error(values(factor(carb, 1:2) ~ vs, cars), "factor\\(carb", class = missing)
  expect_error(values(am ~ cut(carb, 0:2), cars), "cut", class = missing)
})

test_that("a model with too many coefficients is refused before its matrix is made", {
  x <- data.frame(y = 0:1, a = gl(400, 1), b = gl(400, 1), c = gl(400, 1))
  expect_error(values(y ~ a * b * c, x), "63,999,999", class = "exactmarkov_error_limit")
  x <- transform(mtcars, cyl = factor(cyl), vs = vs == 1)
  for (model in list(am ~ cyl * vs, am ~ cyl:vs, am ~ cyl / poly(wt, 2), am ~ vs + offset(wt))) {
    expect_equal(glm_count_coefficients(model.frame(model, x)), ncol(model.matrix(model, x)) - 1)
  }
})

test_that("a term that separates the response is named as the cause", {
  x <- data.frame(ill = rep(0:1, each = 6), marker = rep(0:1, each = 6), exposed = c(0, 0, 1))
  x$age <- c(1, 2, 2, 3)
  expect_warning(
    fit <- fiber_glm(ill ~ exposed + age + marker, x, terms = "exposed"), "term marker separates",
    class = "exactmarkov_warning_no_information"
  )
  expect_equal(coef(fit), c(exposed = NA_real_))
})

test_that("tidy() takes broom's arguments, and no others", {
  fit <- fiber_glm(am ~ vs, mtcars)
  want <- fisher.test(mtcars$am, mtcars$vs, conf.level = 0.8)$conf.int
  row <- tidy(fit, conf.int = TRUE, conf.level = 0.8, exponentiate = TRUE)
  expect_equal(c(row$conf.low, row$conf.high), c(want), tolerance = 1e-4)
  expect_equal(tidy(fit, TRUE), tidy(fit))
  expect_false(any(startsWith(names(tidy(fit, conf.int = FALSE)), "conf.")))
  for (verb in list(tidy, glance, coef, confint, summary)) {
    expect_error(verb(fit, conf_level = 0.8), class = "rlib_error_dots_nonempty")
  }
  expect_error(confint(fit, 2), "parm", class = "exactmarkov_error_argument")
})

test_that("a fit that was saved in format 2 works with the newer arguments", {
  old <- readRDS(test_path("fixtures", "format-2", "glm.rds"))
  new <- fiber_glm(am ~ vs + carb, mtcars)
  expect_equal(tidy(old, conf.level = 0.8), tidy(new, conf.level = 0.8))
  expect_equal(drop1(old, method = "saddlepoint"), drop1(new, method = "saddlepoint"))
})
