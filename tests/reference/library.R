# Over-representation from phyper and fisher.test, and what msigdbr 7.5.1 says the collections hold.
set.seed(6)
genes <- paste0("g", 1:3000)
chosen <- c(genes[1:90], sample(genes[-(1:90)], 160))
sizes <- c(5, 12, 40, 90, 200, 500, sample(5:300, 34))
planted <- c(5, 0, 25, 90, 30, 0, rep(0, 34))
sets <- Map(function(size, hits) c(genes[seq_len(hits)], sample(genes[-(1:90)], size - hits)), sizes, planted)
overlap <- sapply(sets, function(set) sum(set %in% chosen))
p <- phyper(overlap - 1, sizes, length(genes) - sizes, length(chosen), lower.tail = FALSE)
third <- fisher.test(table(genes %in% chosen, genes %in% sets[[3]]))

collections <- list(
  hallmark = list("H"), reactome = list("C2", "CP:REACTOME"),
  wikipathways = list("C2", "CP:WIKIPATHWAYS"), "go-bp" = list("C5", "GO:BP"),
  "go-cc" = list("C5", "GO:CC"), "go-mf" = list("C5", "GO:MF")
)
members <- function(species, collection) {
  unique(do.call(msigdbr::msigdbr, c(species, collection))[c("gs_name", "entrez_gene")])
}
counts <- function(found) list(sets = length(unique(found$gs_name)), members = nrow(found))
mouse <- members("Mus musculus", collections$hallmark)

jsonlite::write_json(list(
  versions = list(R = R.version.string, msigdbr = format(packageVersion("msigdbr"))),
  genes = length(genes), list = paste(chosen, collapse = " "),
  sets = sapply(sets, paste, collapse = " "), size = sizes, overlap = overlap,
  p_value = p, q_value = p.adjust(p, "BH"), third_odds_ratio = unname(third$estimate),
  human = lapply(collections, function(collection) counts(members("Homo sapiens", collection))),
  mouse_hallmark = lapply(split(mouse$entrez_gene, mouse$gs_name), sort)[c(1, 13, 37)]
), "tests/fixtures/library.json", digits = NA, auto_unbox = TRUE)
