"""pwc-run can be copied to a host on its own."""

import re

from harness import BIN, ProjectCase

RUNTIMES = r"(libc|libm|libpthread|libdl|librt|libstdc\+\+|libgcc_s|ld-linux[-\w]*)\.so\.\d+"


class Binary(ProjectCase):
    def test_it_is_small(self):
        self.call(f"strip -o stripped '{BIN}/pwc-run'")

        self.assertLessEqual((self.folder / "stripped").stat().st_size, 5_000_000)

    def test_it_needs_only_the_c_and_cpp_runtimes(self):
        headers = self.call(f"objdump -p '{BIN}/pwc-run'").stdout
        needed = re.findall(r"NEEDED\s+(\S+)", headers)

        self.assertIn("libc.so.6", needed)
        self.assertEqual([name for name in needed if not re.fullmatch(RUNTIMES, name)], [])
