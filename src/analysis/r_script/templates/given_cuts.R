cuts <- read("cuts.csv", c("character", "numeric", "numeric"))
cuts <- cuts[match(rownames(x), cuts$gene), ]
cuts$lower_cut[is.na(cuts$lower_cut)] <- -Inf
in_group <- function(y, row) y > cuts$cut[row] | y < cuts$lower_cut[row]
