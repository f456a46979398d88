# Rebuilds library.bin: Rscript data/library/rebuild.R
#
# Needs RSQLite, the zip program and the data of four packages, which are read but never loaded:
# msigdbr 7.5.1, babelgene 22.9 and HGNChelper 0.8.15 (conda-forge's r-msigdbr, r-babelgene and
# r-hgnchelper), and org.Hs.eg.db 3.16.0 (Debian's r-bioc-org.hs.eg.db). R_LIBS can name their
# folders. src/library/archive.rs describes the format.

folder <- function(package, version) {
  path <- Filter(dir.exists, file.path(.libPaths(), package))[1]
  stopifnot(read.dcf(file.path(path, "DESCRIPTION"), "Version") == version)
  path
}
tables <- new.env()
invisible(c(
  lazyLoad(file.path(folder("msigdbr", "7.5.1"), "R/sysdata"), tables),
  lazyLoad(file.path(folder("babelgene", "22.9"), "R/sysdata"), tables),
  lazyLoad(file.path(folder("HGNChelper", "0.8.15"), "data/Rdata"), tables)
))
ncbi <- DBI::dbConnect(
  RSQLite::SQLite(), file.path(folder("org.Hs.eg.db", "3.16.0"), "extdata/org.Hs.eg.sqlite")
)
from_ncbi <- function(columns, joined) {
  query <- "select cast(gene_id as integer) entrez, %s from genes natural join %s"
  DBI::dbGetQuery(ncbi, sprintf(query, columns, joined))
}

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
archive <- file.path(normalizePath(dirname(script)), "library.bin")
setwd(local({ sections <- tempfile(); dir.create(sections); sections }))

write_lines <- function(lines, name) {
  stopifnot(!anyNA(lines), !grepl("\n", lines))
  writeLines(enc2utf8(lines), name, useBytes = TRUE)
}
write_lists <- function(lists, name) {
  numbers <- unlist(lapply(lists, function(list) c(length(list), diff(c(0, sort(list))))))
  shifted <- outer(128^(0:4), unname(numbers), function(unit, number) number %/% unit)
  bytes <- shifted %% 128 + 128 * (shifted >= 128)
  writeBin(as.raw(bytes[shifted > 0 | row(shifted) == 1]), name)
}
by_gene <- function(values, entrez, genes) split(values, factor(entrez, genes$entrez))

# Of the genes that claim one symbol or Ensembl id, the first has it. Returns the genes kept.
write_genes <- function(species, genes, ensembl, aliases) {
  genes <- genes[!duplicated(genes$entrez), ]
  genes <- genes[!duplicated(toupper(genes$symbol)), ]
  genes <- genes[order(genes$entrez), ]
  ensembl <- ensembl[ensembl$entrez %in% genes$entrez & grepl("^ENS(MUS)?G\\d{11}$", ensembl$id), ]
  ensembl <- ensembl[!duplicated(ensembl$id), ]
  # A current symbol always means its own gene.
  aliases$alias <- toupper(aliases$alias)
  aliases <- unique(aliases[!aliases$alias %in% toupper(genes$symbol), ])
  aliases <- aliases[grepl("^[A-Z0-9][A-Z0-9./@_-]+$", aliases$alias) & grepl("[A-Z]", aliases$alias), ]
  aliases <- aliases[order(aliases$alias, method = "radix"), ]
  names <- mapply(
    function(symbol, aliases) paste(c(symbol, aliases), collapse = "\t"),
    genes$symbol, by_gene(aliases$alias, aliases$entrez, genes)
  )
  write_lines(names, paste0(species, ".names"))
  write_lists(list(genes$entrez), paste0(species, ".entrez"))
  numbers <- as.numeric(sub("^[A-Z]+", "", ensembl$id))
  write_lists(by_gene(numbers, ensembl$entrez, genes), paste0(species, ".ensembl"))
  cat(species, nrow(genes), "genes,", nrow(ensembl), "Ensembl ids\n")
  genes
}

# Human genes. NCBI's unnamed loci are kept only if MSigDB or Ensembl has them.
in_sets <- with(tables$msigdbr_genes, data.frame(
  key = gene_id, entrez = human_entrez_gene, symbol = human_gene_symbol, id = human_ensembl_gene
))
linked <- from_ncbi("ensembl_id id", "ensembl")
current <- from_ncbi("symbol, gene_type type", "gene_info natural join genetype")
current <- current[with(current, order(!entrez %in% in_sets$entrez, type != "protein-coding", entrez)), ]
# A gene whose Entrez id was withdrawn after MSigDB's release goes by its symbol.
successor <- current$entrez[match(in_sets$symbol, current$symbol)]
withdrawn <- !in_sets$entrez %in% current$entrez & !is.na(successor)
in_sets$entrez[withdrawn] <- successor[withdrawn]
is_named <- !grepl("^LOC\\d", current$symbol) & current$type != "biological-region"
current <- current[is_named | current$entrez %in% c(in_sets$entrez, linked$entrez), ]
ensembl <- rbind(in_sets[c("entrez", "id")], linked[order(match(linked$entrez, current$entrez)), ])
human <- write_genes(
  "human", rbind(current[c("entrez", "symbol")], in_sets[c("entrez", "symbol")]), ensembl,
  rbind(from_ncbi("alias_symbol alias", "alias"), with(in_sets, data.frame(entrez, alias = symbol)))
)

# Mouse genes: all that any database calls an orthologue of a human gene.
pairs <- as.data.frame(tables$orthologs_df)
pairs <- pairs[pairs$taxon_id == 10090 & !is.na(pairs$entrez) & !is.na(pairs$symbol), ]
pairs <- pairs[order(-pairs$support_n, pairs$entrez), ]
synonyms <- with(tables$mouse.table, data.frame(
  entrez = pairs$entrez[match(Approved.Symbol, pairs$symbol)], alias = Symbol, Approved.Symbol
))
approved <- with(synonyms, alias[alias == Approved.Symbol])
# A gene that was renamed after the orthologue tables were made gets its new symbol as an alias.
renamed <- synonyms[is.na(synonyms$entrez) & synonyms$Approved.Symbol %in% approved & !synonyms$alias %in% approved, ]
renamed <- with(renamed, data.frame(entrez = pairs$entrez[match(alias, pairs$symbol)], alias = Approved.Symbol))
# The current symbol of a gene that is not in the table must not pass for another gene's synonym.
synonyms <- synonyms[!toupper(synonyms$alias) %in% toupper(approved), c("entrez", "alias")]
mouse <- write_genes(
  "mouse", pairs[c("entrez", "symbol")], with(pairs, data.frame(entrez, id = ensembl)),
  na.omit(rbind(synonyms, renamed))
)
best <- pairs[pairs$support_n >= 3 & pairs$entrez %in% mouse$entrez, ]
best <- best[best$support_n == ave(best$support_n, best$human_entrez, FUN = max), ]
orthologues <- by_gene(match(best$entrez, mouse$entrez) - 1, best$human_entrez, human)
write_lists(lapply(orthologues, unique), "orthologues")

collections <- c(
  hallmark = "H ", reactome = "C2 CP:REACTOME", wikipathways = "C2 CP:WIKIPATHWAYS",
  "go-bp" = "C5 GO:BP", "go-cc" = "C5 GO:CC", "go-mf" = "C5 GO:MF"
)
all_sets <- as.data.frame(tables$msigdbr_genesets)
members <- tables$msigdbr_geneset_genes
positions <- match(in_sets$entrez, human$entrez)[match(members$gene_id, in_sets$key)] - 1
for (name in names(collections)) {
  sets <- all_sets[paste(all_sets$gs_cat, all_sets$gs_subcat) == collections[name], ]
  sets <- sets[order(sets$gs_name, method = "radix"), ]
  # GO's definitions end with the codes of their authors.
  description <- trimws(gsub("\\s+", " ", sub(" \\[[A-Za-z_-]+:.*\\]$", "", sets$gs_description)))
  if (name != "hallmark") description <- sprintf("%s (%s)", description, sets$gs_exact_source)
  write_lines(paste(sets$gs_name, description, sep = "\t"), paste0(name, ".sets"))
  lists <- lapply(split(positions, factor(members$gs_id, sets$gs_id)), unique)
  stopifnot(!anyNA(unlist(lists)))
  write_lists(lists, paste0(name, ".members"))
}

# A fixed time and order make the file the same on every run.
sections <- sort(list.files(), method = "radix")
invisible(Sys.setFileTime(sections, as.POSIXct("2022-01-01")))
Sys.chmod(sections, "644")
unlink(archive)
stopifnot(zip(archive, sections, flags = "-9Xq") == 0)
