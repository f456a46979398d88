# limma, voom, edgeR and the classical tests on a simulated study, under many designs.
suppressPackageStartupMessages(library(edgeR))
set.seed(5)
genes <- 60
sheet <- data.frame(
  group = rep(c("control", "treated"), 9),
  patient = rep(paste0("p", 1:9), each = 2),
  stage = sample(rep(c("a", "b", "c"), 6)),
  batch = sample(rep(1:3, 6)),
  age = round(rnorm(18, 60, 8), 1)
)
effect <- outer(rnorm(genes) * (1:genes <= 20), sheet$group == "treated")
level <- runif(genes, 2, 10)
logs <- round(level + effect + matrix(rnorm(genes * 18), genes) * sqrt(2 / level / rchisq(genes, 6)), 3)
gaps <- replace(logs, sample(length(logs), 90), NA)
gaps[1, sheet$group == "treated"] <- NA
gaps[2, -(1:2)] <- NA
means <- 2^(level + effect) * rep(runif(18, 0.5, 2), each = genes)
counts <- matrix(rnbinom(genes * 18, mu = means, size = rchisq(genes, 8)), genes)
counts[3, ] <- 0
counts[4, ] <- c(5000, rep(0, 16), 1)
tied <- round(logs)
many <- round(matrix(rnorm(4 * 110), 4) + outer(1:4 / 4, rep(0:1, 55)), 6)

# Each design has Ogive's options, and the formula whose last `tested` coefficients they test.
designs <- list(
  list(options = list(group = "group"), formula = ~group, tested = 1),
  list(options = list(group = "group", pair = "patient"), formula = ~ patient + group, tested = 1),
  list(
    options = list(group = "group", batch = "batch", covariates = "age"),
    formula = ~ factor(batch) + age + group, tested = 1
  ),
  list(options = list(group = "stage", covariates = "group"), formula = ~ group + stage, tested = 2),
  list(options = list(group = "stage", compare = "c"), formula = ~stage, tested = 1),
  list(
    options = list(group = "stage", contrast = "c - (a + b)/2"),
    formula = ~ I((stage == "b") - (stage == "a")) + I(stage == "c"), tested = 1
  ),
  list(options = list(trend = "age", group = "group"), formula = ~ group + age, tested = 1)
)

moderated <- function(values, design, tested, trend = FALSE) {
  last <- ncol(design) + 1 - tested:1
  fit <- eBayes(suppressWarnings(lmFit(values, design))[, last], trend = trend)
  if (tested > 1) {
    return(list(statistic = fit$F, p_value = fit$F.p.value))
  }
  list(log2_fold_change = fit$coefficients[, 1], statistic = fit$t[, 1], p_value = fit$p.value[, 1])
}
case <- function(values, options, expected) list(values = values, options = options, expected = expected)
libraries <- calcNormFactors(DGEList(counts))
cases <- list()
for (at in seq_along(designs)) {
  with(designs[[at]], {
    x <- model.matrix(formula, sheet)
    new <- list(
      case("gaps", c(options, method = "limma"), moderated(gaps, x, tested)),
      case("counts", c(options, method = "voom"), moderated(voom(libraries, x), x, tested))
    )
    if (at <= 4) {
      with_trend <- c(options, method = "limma", variance_trend = "on")
      new <- c(new, list(case("gaps", with_trend, moderated(gaps, x, tested, TRUE))))
    }
    if (at %in% c(1, 4)) new <- c(new, list(case("logs", options, moderated(logs, x, tested))))
    cases <<- c(cases, new)
  })
}

by_gene <- function(values, test, names) {
  is_treated <- seq_len(ncol(values)) %% 2 == 0
  one <- function(y) tryCatch(suppressWarnings(test(y[is_treated], y[!is_treated])), error = function(e) NULL)
  results <- apply(values, 1, one, simplify = FALSE)
  field <- function(name) sapply(results, function(r) if (is.null(r)) NA else unname(r[[name]]))
  setNames(lapply(names, field), names(names))
}
t_fields <- c(statistic = "statistic", p_value = "p.value")
rank_fields <- c(rank_sum = "statistic", p_value = "p.value")
for (paired in c(FALSE, TRUE)) {
  options <- designs[[1 + paired]]$options
  for (method in c("student", "welch")) {
    test <- function(a, b) t.test(a, b, paired = paired, var.equal = method == "student")
    cases <- c(cases, list(case("gaps", c(options, method = method), by_gene(gaps, test, t_fields))))
  }
  for (name in c("gaps", "tied", "many")) {
    expected <- by_gene(get(name), function(a, b) wilcox.test(a, b, paired = paired), rank_fields)
    cases <- c(cases, list(case(name, c(options, method = "wilcoxon"), expected)))
  }
}
anova_of <- function(y) unlist(anova(lm(y ~ group + stage, sheet))["stage", 4:5])
expected <- setNames(as.list(as.data.frame(t(apply(logs, 1, anova_of)))), names(t_fields))
cases <- c(cases, list(case("logs", c(designs[[4]]$options, method = "student"), expected)))

x <- model.matrix(~ factor(batch) + age + group, sheet)
# Without the two genes that have hardly any reads.
quasi <- glmQLFTest(glmQLFit(estimateDisp(calcNormFactors(DGEList(counts[-(3:4), ])), x), x))$table
adjusted <- removeBatchEffect(logs, sheet$batch, covariates = sheet$age, design = model.matrix(~group, sheet))

jsonlite::write_json(
  list(
    sheet = as.list(sheet), logs = logs, gaps = gaps, counts = counts, tied = tied, many = many,
    cases = cases, edger = list(log2_fold_change = quasi$logFC, p_value = quasi$PValue),
    adjusted = t(scale(t(adjusted[1:20, ])))
  ),
  "tests/fixtures/differential.json",
  digits = I(10), na = "null", auto_unbox = TRUE
)
