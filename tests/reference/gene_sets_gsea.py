"""Writes tests/fixtures/gene_sets_gsea.json. Needs GSEApy."""

import json

import gseapy
import numpy
import pandas

random = numpy.random.default_rng(6)
scores = random.standard_t(5, 400).round(6)
scores[:20] += 1
scores[20:50] -= 0.5
sets = [list(range(1, 21)), list(range(21, 51))]
sets += [sorted((random.choice(400, size, replace=False) + 1).tolist()) for size in range(15, 200, 30)]
ranking = pandas.Series(scores, [f"g{gene + 1}" for gene in range(400)]).sort_values(ascending=False)
named = {f"set{index + 1}": [f"g{gene}" for gene in genes] for index, genes in enumerate(sets)}


def prerank(weight):
    result = gseapy.prerank(ranking, named, weight=weight, permutation_num=20_000, threads=1, seed=6)
    table = result.res2d.set_index("Term").loc[list(named)]
    return {
        "power": weight,
        "score": table["ES"].tolist(),
        "normalized_score": table["NES"].tolist(),
        "p_value": table["NOM p-val"].tolist(),
        "leading_edge": [genes.split(";") for genes in table["Lead_genes"]],
    }


with open("tests/fixtures/gene_sets_gsea.json", "w") as file:
    runs = [prerank(weight) for weight in (1, 1.5)]
    json.dump({"scores": scores.round(6).tolist(), "sets": sets, "runs": runs}, file, separators=",:")
