"""Runs the sample against a GEOS from the packaged jar, which `mvn -DskipTests package` builds."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
JAR = HERE.parents[1] / "goose-runtime/cli/target/goose.jar"


class SampleTest(unittest.TestCase):
    def test_fewer_jobs_give_the_same_values(self) -> None:
        serve = ["java", "-jar", str(JAR), "serve", "geos", "--port", "0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as geos:
            try:
                assert geos.stdout is not None
                url = geos.stdout.readline().split()[-1]
                sample = [sys.executable, str(HERE / "fuse_with_geos.py"), url]
                output = subprocess.check_output(sample, text=True, timeout=120)
            finally:
                geos.terminate()

        tasks, jobs = map(int, re.findall(r"\d+", output)[:2])
        self.assertLess(jobs, tasks / 2)
        self.assertIn("the same values: [(1, 4000), (5, 2000), (9, 4000)]", output)


if __name__ == "__main__":
    unittest.main()
