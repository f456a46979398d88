# Writes the simulated example. Nothing in it was measured: Rscript data/simulated-curves/simulate.R
#
# 120 cases, each with a matched control, sampled up to eight years before diagnosis. A gene's name
# gives its truth, as a shift in cases of up to 0.7 on the log2 scale:
#
#   NEAR_UP, NEAR_DOWN       in all cases, growing over the last two and a half years
#   SPREAD_UP, SPREAD_DOWN   in metastatic cases only, from three to six years before diagnosis
#   NOISE                    none
#
# Genes are correlated in ten modules, which cut across these kinds. Parity has no effect.
set.seed(1)
pairs <- 120
kinds <- c(NEAR_UP = 25, NEAR_DOWN = 15, SPREAD_UP = 40, SPREAD_DOWN = 20, NOISE = 400)
kind <- rep(names(kinds), kinds)
genes <- length(kind)

years <- round(runif(pairs, 0.05, 8), 2)
stratum <- sample(rep(c("localised", "metastatic"), c(68, 52)))
near <- pmin(1, pmax(0, (2.5 - years) / 1.5))
spread <- (stratum == "metastatic") * pmin(1, pmax(0, (1.5 - abs(years - 4.5)) / 0.4))
size <- runif(genes, 0.4, 0.7) * ifelse(grepl("DOWN", kind), -1, 1)
shift <- size * (outer(grepl("NEAR", kind), near) + outer(grepl("SPREAD", kind), spread))

level <- runif(genes, 6, 9)
deviation <- 0.2 * exp(rnorm(genes, 0, 0.2))
module <- sample(10, genes, replace = TRUE)
measure <- function() {
  shared <- matrix(rnorm(10 * pairs), 10)[module, ]
  level + deviation * (sqrt(0.3) * shared + sqrt(0.7) * matrix(rnorm(genes * pairs), genes))
}
expression <- round(cbind(measure() + shift, measure()), 2)

pair <- sprintf("P%03d", seq_len(pairs))
role <- rep(c("case", "control"), each = pairs)
samples <- data.frame(
  sample = paste0(pair, "_", role), pair, role, years_before_diagnosis = years,
  stratum = c(stratum, rep("", pairs)), parity = rbinom(2 * pairs, 6, 0.35)
)
colnames(expression) <- samples$sample
expression <- data.frame(gene = sprintf("%s_%d", kind, sequence(kinds)), expression)

folder <- "data/simulated-curves"
write.csv(samples, file.path(folder, "samples.csv"), row.names = FALSE, quote = FALSE)
write.csv(expression, gzfile(file.path(folder, "expression.csv.gz"), compression = 9), row.names = FALSE, quote = FALSE)
