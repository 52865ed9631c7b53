"""What a council is given of its chat, how full that is, and the compaction that makes room."""
