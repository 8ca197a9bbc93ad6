"""The promises that Zoekt cannot keep, and why. Each is a strict expected failure, and is in docs/zoekt.md."""

SHORTFALLS = {
    "Zoekt has no history": [
        r"^test_(history_|blame_|show_|contributors_|records_are_the_items)",
        r"^test_an?_(commit_|diff_|unknown_commit|path_that_never_was|revision_in_several_repositories)",
        r"\[(history|straight-history|blame|diff|show|contributors)\]",
        r"^test_(changes_since|impact_|a_definitions_history)|\[(what_changed|symbol_history|impact)\]",
        "history_of_a_path",
        "last_change",
        "every_source_file_has_its_blame",
        "overview_of_a_folder",
        "value_leads_back_to_its_own_repository",
        "hit_leads_back_to_its_own_revision",
        "limit_that_is_just_met",
    ],
    "Zoekt holds only the commits that its refs lead to": [r"read_and_outlined_at_a_revision\[5d6e6781"],
    "Zoekt calls a tag a branch": ["refs_lead_to_commits"],
    "Zoekt does not index UTF-16": [
        "every_encoding_and_path_is_searched",
        "every_hit_reads_back",
        "every_file_is_listed_and_read",
    ],
    "Zoekt does not index the fixture's UTF-16 file, which is a gap in each search that takes it in": [
        "hit_says_where_it_is",
        "nothing_found_is_a_complete_answer",
        "stream_gives_the_hits_of_a_search",
        "count_gives_each_file_once",
        "skip_counts_what_it_leaves_out",
        "repository_without_the_revision_is_a_gap",
        r"pages_have_no_gaps_or_repeats\[search",
    ],
}
