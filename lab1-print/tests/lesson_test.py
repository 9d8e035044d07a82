"""What README.md says of mistakes and counts is what the program prints."""

from pathlib import Path

import lesson
from lesson import Mistake

SMALL = "-n 1000 -o /dev/null"
NUMBER = "first + blockIdx.x;"
LAUNCH = "format_kernel<<<lab::blocks_for(t.n, t.block_size), t.block_size>>>(t);"
TAIL = "rounding the blocks down, or an index without `blockIdx.x`"


class Lab1(lesson.Lesson):
    folder = Path(__file__).resolve().parents[1]
    mistakes = [
        Mistake(
            "printing the block's index as it is", "gpu-printf", {NUMBER: "blockIdx.x;"}, SMALL
        ),
        Mistake(
            "`threadIdx.x` in place of `blockIdx.x`",
            "gpu-printf",
            {NUMBER: "first + threadIdx.x;"},
            SMALL,
        ),
        Mistake("launching when `n` is 0", "gpu-printf", {"first <= t.n;": "first <= t.n + 1;"}),
        Mistake(
            "no test for the spare threads",
            "gpu-global",
            {"if (number <= t.n) write_number(t.text": "write_number(t.text"},
            SMALL,
        ),
        Mistake(TAIL, "gpu-global", {"lab::blocks_for(t.n, t.block_size)": "t.n / 256"}, SMALL),
        Mistake(TAIL, "gpu-global", {"size_t(blockIdx.x) * blockDim.x + thr": "thr"}, SMALL),
        Mistake(
            "passing `&t` to the kernel",
            "gpu-global",
            {
                " format_kernel(Format t) {": " format_kernel(Format* task) { Format t = *task;",
                LAUNCH: LAUNCH.replace("(t);", "(&t);"),
            },
            SMALL,
        ),
        Mistake(
            "using `t.text[0]` outside the kernel",
            "gpu-global",
            {LAUNCH: f"t.text[0] = '1'; {LAUNCH}"},
            SMALL,
        ),
        Mistake("no barrier", "gpu-shared", {"__syncthreads();  // a thread now": "//"}, SMALL),
        Mistake("no third argument in the launch", "gpu-shared", {", shared_bytes>": ">"}, SMALL),
        Mistake(
            "indexing shared memory by the place in the whole text",
            "gpu-shared",
            {"(place - start)": "place", "= staged[i]": "= staged[start + i]"},
            SMALL,
        ),
        Mistake(
            "threads past `n` return before the copy",
            "gpu-shared",
            {"  char* text = t.text": "  if (number > t.n) return;\n  char* text = t.text"},
            SMALL,
        ),
    ]

    def test_the_figures_of_the_steps(self):
        printing = self.counted("gpu-printf", "-n 10")
        scattered = self.counted("gpu-global", "-n 65536")
        staged = self.counted("gpu-shared", "-n 65536")
        self.says("that {}% of the lanes", 100 * printing["lanes_at_work"])
        self.says("about {} sectors and {} a", scattered.sectors, scattered.sectors_a_request)
        self.says("should fall to about {}.", staged.sectors)
        stores = staged["global_store_sectors"] / staged["global_store_requests"]
        self.says("The copy takes {} sectors a request", stores)

    def test_the_model_answers(self):
        rows = ("gpu-global", "gpu-shared")
        plain = [self.counted(row, "-n 65536") for row in rows]
        wide = [self.counted(row, "-n 65536 --separator ', '") for row in rows]
        size = len(self.run_lab("-n 65536 --solve").stdout)
        self.says("The {} bytes fill {} sectors", size, size / 32)
        self.says("`gpu-global` stores {},", plain[0]["global_store_sectors"])
        self.says("`gpu-shared` stores {},", plain[1]["global_store_sectors"])
        self.says("`gpu-global` goes from {} sectors to {},", plain[0].sectors, wide[0].sectors)
        self.says("`gpu-shared` goes from {} to {}:", plain[1].sectors, wide[1].sectors)
        self.says("at 65,536 is {} ms", self.counted("gpu-printf", "-n 65536").us / 1000)
        for row in plain:
            self.says("at about {} µs there", row.us)
        self.says("and {} µs with transfers", plain[0].us_with_transfers)
        small = self.counted("gpu-global", "-n 1000")
        self.says("At 1,000 it is {} µs and {} µs", small.us, small.us_with_transfers)
