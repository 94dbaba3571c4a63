from hypothesis import Phase, settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
# A mutant is caught by its first failing example, so there is no need to shrink that.
settings.register_profile("mutation", phases=[Phase.explicit, Phase.generate])

# One worker compiles the solver while another takes the tests that do not need it. The longest
# files come next, so that none is left running alone at the end.
FIRST = (
    "test_compilation",
    "test_types",
    "derivations/",
    "tests/laws/",
    "tests/limit/",
    "test_every_study",
    "test_tolerance",
)


def pytest_collection_modifyitems(items):
    def rank(item):
        return next(
            (k for k, part in enumerate(FIRST) if part in item.nodeid.split("::")[0]), len(FIRST)
        )

    items.sort(key=rank)
