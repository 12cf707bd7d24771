"""All that a release promised still holds. Whatever has been added since is no concern of this test."""
import unittest

import promises
from running import RELEASE
from topics import TOPICS


class Promises(unittest.TestCase):
    def test_they_are_kept(self):
        files = sorted(RELEASE.glob("promises/*.txt"))
        self.assertTrue(files)
        for path in files:
            with self.subTest(path.name):
                broken = list(promises.broken(promises.read(path), TOPICS[path.stem]()))
                self.assertFalse(broken, "\n" + "\n".join(broken))


if __name__ == "__main__":
    unittest.main()
