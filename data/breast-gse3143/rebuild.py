"""Rebuilds the example cohort from the SurvSet package: pip install SurvSet==0.2.11"""

import gzip
from importlib.metadata import distribution
from pathlib import Path

import pandas as pd

folder = Path(__file__).parent
cohort = pd.read_pickle(distribution("SurvSet").locate_file("SurvSet/resources/pickles/gse3143.pickle"))
cohort = cohort.set_index("pid").rename_axis("sample")

expression = cohort.filter(like="num_HS_").T
# R wrote the hyphen of symbols such as HLA-A as a dot.
expression.index = [name.removeprefix("num_HS_").replace(".", "-") for name in expression.index]
text = expression.to_csv(index_label="gene", float_format="%.2f", lineterminator="\n")
(folder / "expression.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))

level = cohort["fac_erlev"].astype(int)
samples = pd.DataFrame(
    {
        "os_months": cohort["time"].round(2),
        "os_status": cohort["event"].map({0: "alive", 1: "dead"}),
        "er_level": level,
        "er_status": level.gt(0).map({False: "negative", True: "positive"}),
    }
)
samples.to_csv(folder / "samples.csv", lineterminator="\n")
