//! A small seeded study whose names would break careless quoting, and the command run on it.

use std::path::PathBuf;
use std::process::Command;

use rand::RngExt;
use rand_distr::{Exp1, Poisson, StandardNormal};
use tempfile::TempDir;

const GENES: usize = 120;
const SAMPLES: usize = 40;

/// They stand for `$0`, `$1` and so on in commands.
pub const NAMES: [&str; 10] = [
    // The column of groups, its two values, and a covariate.
    "arm\"]]); stop(\"run\") #",
    "=control\\",
    "<b>tr\u{e9}at'd</b>\n`x` \u{1f9ec}",
    "+age \"years\"",
    // Genes.
    "=SUM(A1)",
    "\"); quit(status = 9) #\\",
    "NA `g`",
    "001",
    // A set and a sample.
    "@set <i>\"one\"</i>\\n",
    "-s \"1\"\\",
];

pub struct Cohort(TempDir);

impl Cohort {
    pub fn new() -> Self {
        let cohort = Self(TempDir::new().unwrap());
        let mut random = crate::support::job().random("r scripts", 0);
        let name = |prefix: &str, index: usize, odd: &[&str]| {
            odd.get(index).map_or(format!("{prefix}{index}"), |&name| name.into())
        };
        let genes: Vec<String> = (0..GENES).map(|gene| name("g", gene, &NAMES[4..8])).collect();
        let samples: Vec<String> = (0..SAMPLES).map(|at| name("s", at, &NAMES[9..])).collect();

        let mut logs = vec![vec![0.0; SAMPLES]; GENES];
        for (gene, row) in logs.iter_mut().enumerate() {
            let (level, spread) = (random.random_range(1.0..10.0), random.random_range(0.3..0.9));
            for (sample, value) in row.iter_mut().enumerate() {
                let shifts = [gene < 20 && sample % 2 == 1, gene % 3 == 0 && sample / 2 % 3 == 1];
                let noise: f64 = random.sample(StandardNormal);
                *value = level + spread * noise + f64::from(shifts[0]) + f64::from(shifts[1]) / 2.0;
            }
        }
        let matrix = |file: &str, cell: &mut dyn FnMut(usize, usize, f64) -> String| {
            let header = [&["gene".into()], &samples[..]].concat();
            let rows = logs.iter().enumerate().map(|(gene, row)| {
                let cells = row.iter().enumerate().map(|(sample, &log)| cell(gene, sample, log));
                [genes[gene].clone()].into_iter().chain(cells).collect()
            });
            cohort.write(file, [header].into_iter().chain(rows).collect());
        };
        matrix("logs.csv", &mut |_, _, log| format!("{log:.3}"));
        matrix("linear.csv", &mut |_, _, log| format!("{:.2}", (log.exp2() - 3.0).max(0.0)));
        matrix("gaps.csv", &mut |gene, sample, log| match gene {
            50 => "5".into(),
            _ if (gene * 7 + sample * 3) % 41 == 5 => "NA".into(),
            _ => format!("{log:.3}"),
        });
        matrix("counts.csv", &mut |gene, sample, log| {
            let mean = log.exp2() * (0.5 + (sample % 5) as f64 / 4.0);
            if gene == 50 { 0.0 } else { random.sample(Poisson::new(mean).unwrap()) }.to_string()
        });

        let counts = std::fs::read_to_string(cohort.path("counts.csv")).unwrap();
        let with_gap = |(line, text): (usize, &str)| match text.rsplit_once(',') {
            Some((start, _)) if line % 9 == 8 => format!("{start},NA\n"),
            _ => format!("{text}\n"),
        };
        let lines: String = counts.lines().enumerate().map(with_gap).collect();
        std::fs::write(cohort.path("counts-gaps.csv"), lines).unwrap();

        let header =
            ["id", NAMES[0], NAMES[3], "pair", "stage", "batch", "plate", "months", "status"];
        let mut sheet = vec![header.map(String::from).to_vec()];
        for (at, id) in samples.iter().enumerate() {
            let wait: f64 = random.sample(Exp1);
            let death = (30.0 * wait / (logs[0][at] - logs[0][0]).exp().sqrt()).floor();
            let lost = random.random_range(10..90).into();
            sheet.push(vec![
                id.clone(),
                NAMES[1 + at % 2].into(),
                if at == 7 { String::new() } else { random.random_range(30..80).to_string() },
                format!("p{}", at / 2),
                ["I", "II", "III"][(at + at / 7) % 3].into(),
                (at / 2 % 3 + 1).to_string(),
                format!("plate {}", at / 2 % 6),
                if at == 11 { String::new() } else { death.min(lost).to_string() },
                if death <= lost { "dead" } else { "alive" }.into(),
            ]);
        }
        cohort.write("samples.csv", sheet);

        // The format has no quoting, so the gene with quotes is in no set.
        let set = |set: usize| {
            let members = (0..18 + set).map(|at| &*genes[(set * 17 + at * (1 + set % 2)) % GENES]);
            let members: Vec<&str> = members.filter(|gene| !gene.contains('"')).collect();
            format!("{}\t\t{}\n", name("set", set, &NAMES[8..9]), members.join("\t"))
        };
        std::fs::write(cohort.path("sets.gmt"), (0..6).map(set).collect::<String>()).unwrap();
        cohort
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, rows: Vec<Vec<String>>) {
        let mut file = csv::Writer::from_path(self.path(name)).unwrap();
        rows.iter().for_each(|row| file.write_record(row).unwrap());
    }

    /// `command` is an analysis, the name of a matrix, and options. Gives what was printed.
    pub fn run(&self, command: &str, out: &str) -> String {
        let words: Vec<&str> = command.split(' ').collect();
        let scale = ["counts", "linear"].into_iter().find(|scale| words[1].starts_with(scale));
        let scale = scale.unwrap_or("log");
        let named = |word: &&str| {
            (0..NAMES.len())
                .fold(word.to_string(), |word, n| word.replace(&format!("${n}"), NAMES[n]))
        };
        let run = Command::new(env!("CARGO_BIN_EXE_ogive"))
            .current_dir(self.0.path())
            .args([words[0], "--expression", &format!("{}.csv", words[1]), "--scale", scale])
            .args(["--samples", "samples.csv", "--r-script", "--threads", "1", "--out", out])
            .args(words[2..].iter().map(named))
            .output()
            .unwrap();
        assert!(run.status.success(), "{command}: {}", String::from_utf8_lossy(&run.stderr));
        String::from_utf8(run.stdout).unwrap()
    }
}
