import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from detox_spacy.corpora.pool import Pool


def test_a_folder_of_parquet_is_filtered_and_loses_copies_and_held_out_posts(tmp_path):
    parts = [
        {"text": ["Kept.", "Too mild", "HELD  out!", None], "toxicity": [0.7, 0.69, 1.0, 1.0]},
        {"text": ["kept", "Also kept", " "], "toxicity": [0.9, 0.8, 0.9]},
    ]
    # Civil Comments stores 32-bit scores, in which 0.7 is a little less than 0.7.
    schema = pa.schema({"text": pa.string(), "toxicity": pa.float32()})
    for i, part in enumerate(parts):
        pq.write_table(pa.table(part, schema), tmp_path / f"train-{i}.parquet")
    (tmp_path / "README.md").write_text("Not a table")
    texts = Pool(tmp_path, score_column="toxicity").sample(10, without=["held out"], seed=0)
    assert sorted(texts) == ["Also kept", "Kept."]


def test_the_sample_depends_on_the_seed_and_not_on_the_order(tmp_path):
    def sample(numbers, seed):
        (tmp_path / "pool.csv").write_text("text\n" + "".join(f"post {i}\n" for i in numbers))
        return Pool(tmp_path / "pool.csv").sample(5, without=[], seed=seed)

    assert sample(range(50), 0) == sample(reversed(range(50)), 0) != sample(range(50), 1)


def test_a_decimal_comma_is_read_and_a_word_is_refused(tmp_path):
    pool = Pool(tmp_path / "pool.csv", score_column="score")
    pool.path.write_text("Text;Score\nkept;0,8\nmild;0,1\n")
    assert pool.sample(5, without=[], seed=0) == ["kept"]
    pool.path.write_text("text,score\nkept,high\n")
    with pytest.raises(ValueError, match="line 2: 'score' must be a number"):
        pool.sample(5, without=[], seed=0)
