# The statistics of sparsely sampled curves, written plainly: every window is computed afresh and
# sorted in full. No package has them. The fixture holds the randomisations along with the results.
suppressMessages(library(limma))
set.seed(7)

pairs <- 32
genes <- 70
size <- 10
draws <- 39
times <- sort(c(sample(24, pairs - 2, replace = TRUE), 0.5, 30))
# The earliest windows have too few pairs of stratum 1, or none.
strata <- c(rep(0, 9), sample(rep(0:1, c(9, 14))))
x <- matrix(rnorm(pairs * genes), pairs) + rnorm(pairs) / 2
x <- sweep(x, 2, exp(rnorm(genes, -1, 0.5)), "*")
x[times > 14, 1:15] <- x[times > 14, 1:15] + 0.9
x[strata == 1, 16:25] <- x[strata == 1, 16:25] - 0.7
x <- round(x, 3)

windows_of <- function(times, size) {
  first <- seq_len(length(times) - size + 1)
  spans <- unique(cbind(times[first], times[first + size - 1]))
  lapply(seq_len(nrow(spans)), function(w) which(times >= spans[w, 1] & times <= spans[w, 2]))
}
windows <- windows_of(times, size)
midpoints <- sapply(windows, function(w) mean(range(times[w])))
ranks <- unique(ceiling(genes * c(10, 25, 50, 100, 250) / 1000))

# A list of arrangements, the observed one first.
arrange <- function(observed, draw) c(list(observed), replicate(draws, draw(), simplify = FALSE))
within <- function(labels, block) function() ave(labels, block, FUN = function(l) l[sample(length(l))])
periods <- findInterval(times, quantile(times, c(0.45, 0.72)), left.open = TRUE)
blocks <- (seq_len(pairs) - 1) %/% 8
flips <- arrange(rep(0, pairs), function() sample(0:1, pairs, replace = TRUE))
orders <- arrange(seq_len(pairs) - 1, within(seq_len(pairs) - 1, strata))
labels <- arrange(strata, within(strata, blocks))
period_labels <- arrange(periods, within(periods, strata))
nested_labels <- arrange(strata, within(strata, periods))
subsamples <- arrange(1 - strata, function() as.numeric(seq_len(pairs) %in% sample(which(strata == 0), 14)))

# One column of `cells` for each arrangement; large is extreme after multiplying by `signs`.
adjusted <- function(cells, signs = 1) {
  extreme <- cells * signs
  standardized <- function(y) (y - rowMeans(extreme, na.rm = TRUE)) / apply(extreme, 1, sd, na.rm = TRUE)
  largest <- apply(standardized(extreme), 2, max, na.rm = TRUE)
  # Values within a millionth of the observed one are ties.
  bar <- extreme[, 1] - 1e-6 * abs(extreme[, 1])
  p <- rowMeans(extreme >= bar, na.rm = TRUE)
  over_all <- sapply(standardized(bar), function(z) if (is.finite(z)) mean(largest >= z - 1e-9) else 1)
  list(observed = cells[, 1], p = p, adjusted = pmax(over_all, p))
}

deviations <- function(x) apply(x, 2, sd)
largest <- function(scores) sort(abs(scores), decreasing = TRUE)[ranks]
weights <- function(x, labels, fewest) {
  if (min(tabulate(labels + 1, 2)) < fewest) return(rep(NA, genes))
  a <- x[labels == 1, ]
  b <- x[labels == 0, ]
  (colMeans(a) - colMeans(b)) / sqrt(deviations(a)^2 + deviations(b)^2)
}
cells <- function(arrangements, of_window) {
  sapply(arrangements, function(arranged) unlist(lapply(windows, of_window, arranged)))
}
ranked <- function(standardize) {
  means <- function(x) largest(colMeans(x) / if (standardize) deviations(x) else 1)
  over_time <- function(w, order) c(sort(deviations(x[order[w] + 1, ]))[ranks], means(x[order[w] + 1, ]))
  list(
    case_control = adjusted(cells(flips, function(w, flip) means(x[w, ] * (1 - 2 * flip[w])))),
    time = adjusted(cells(orders, over_time), rep(c(-1, 1), each = length(ranks))),
    strata = adjusted(cells(labels, function(w, labels) largest(weights(x[w, ], labels[w], 3))))
  )
}

found <- function(x, members) {
  sapply(windows_of(times[members], 6), function(w) {
    fit <- suppressWarnings(eBayes(lmFit(t(x[members[w], ]))))
    (p.adjust(fit$p.value, "BH") <= 0.05) * sign(fit$coefficients[, 1])
  })
}
total <- function(members) sum(rowSums(found(x, which(members)) != 0) > 0)
by_sign <- function(x) {
  signs <- found(x, seq_len(pairs))
  c(rbind(colSums(signs < 0), colSums(signs > 0)))
}
counts <- list(
  usual = by_sign(x),
  # A variance of zero meets the floor of limma's prior, and equal variances make its df infinite.
  floored = by_sign(cbind(x, c(rep(0.2, 12), x[13:pairs, 1]))),
  alike = by_sign(outer(x[, 1], rep(1, genes)) + outer(rep(1, pairs), seq_len(genes) / 100)),
  gaps = sapply(labels, function(labels) total(labels == 1) - total(labels == 0)),
  subsampled = sapply(subsamples, function(chosen) total(chosen == 1))
)

lengths <- diff(c(min(times), (head(midpoints, -1) + tail(midpoints, -1)) / 2, max(times)))
areas <- sapply(labels, function(labels) {
  mean_of <- function(w, label) colMeans(x[w[labels[w] == label], , drop = FALSE])
  gaps <- sapply(windows, function(w) abs(mean_of(w, 1) - mean_of(w, 0)))
  colSums(t(gaps) * lengths, na.rm = TRUE)
})
reached <- areas[, -1] >= areas[, 1] * (1 - 1e-9)
area <- list(
  observed = areas[, 1],
  p = (rowSums(reached) + 1) / (draws + 1),
  stopped_at_5 = apply(reached, 1, function(r) if (sum(r) >= 5) 5 / which(r)[5] else (sum(r) + 1) / (draws + 1))
)

group_names <- c("123", "132", "213", "231", "312", "321")
groups_of <- function(x, periods, threshold) {
  apply(x, 2, function(gene) {
    rising <- order(tapply(gene, periods, mean))
    test <- t.test(gene[periods == rising[3] - 1], gene[periods == rising[1] - 1], var.equal = TRUE)
    if (test$p.value < threshold) match(paste(rising, collapse = ""), group_names) else NA_integer_
  })
}
sizes <- sapply(period_labels, function(periods) tabulate(groups_of(x, periods, 0.01), 6))
stopifnot(table(strata, periods) >= 2)
between <- sapply(nested_labels, function(labels) {
  sapply(0:1, function(chooser) {
    group <- groups_of(x[labels == chooser, ], periods[labels == chooser], 0.1)
    sapply(1:6, function(g) {
      if (!g %in% group) return(rep(NA, 3))
      average <- rowMeans(scale(x)[, which(group == g), drop = FALSE])
      of <- function(period, label) average[periods == period & labels == label]
      sapply(0:2, function(period) t.test(of(period, 1), of(period, 0), var.equal = TRUE)$statistic)
    })
  })
})
groups <- list(
  of_genes = groups_of(x, periods, 0.01) - 1,
  sizes = adjusted(rbind(sizes, colSums(sizes))),
  t = between[, 1],
  between = adjusted(abs(between))
)

score <- function(values, time, labels, may_train) {
  training <- intersect(windows[[which.min(abs(midpoints - time))]], may_train)
  w <- weights(x[training, , drop = FALSE], labels[training], 2)
  top <- order(-abs(w))[1:12]
  sum((w * (values - colMeans(x[training, , drop = FALSE])))[top]) / sum(abs(w[top]))
}
validate <- function(labels, folds) {
  sapply(seq_len(pairs), function(j) score(x[j, ], times[j], labels, which(folds != folds[j])))
}
auc <- function(scores, labels) {
  mean(sign(outer(scores[labels == 1], scores[labels == 0], "-")), na.rm = TRUE) / 2 + 0.5
}
folds <- sample(rep(0:3, 8))
prediction <- list(
  folds = folds,
  left_out = validate(strata, seq_len(pairs)),
  folded = validate(strata, folds),
  areas = sapply(labels, function(labels) auc(validate(labels, seq_len(pairs)), labels)),
  new = sapply(c(12, 18.2, 40), function(time) score(rev(x[1, ]), time, strata, seq_len(pairs)))
)

jsonlite::write_json(list(
  values = x, times = times, size = size, ranks = ranks,
  flips = flips, orders = orders, labels = labels, period_labels = period_labels,
  nested_labels = nested_labels, subsamples = subsamples,
  plain = ranked(FALSE), standardized = ranked(TRUE),
  counts = counts, area = area, groups = groups, prediction = prediction
), "tests/fixtures/time.json", digits = I(10), auto_unbox = TRUE, na = "null")
