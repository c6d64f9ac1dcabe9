import csv
import hashlib
import json
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import close_session

from topicloom.jobs import Cancelled, Job
from topicloom.text.encoders import loading
from topicloom.text.encoders.catalogue import EncoderUnavailable, choose, estimated_seconds
from topicloom.text.encoders.hub import fetch
from topicloom.text.encoders.loading import load

with files("topicloom_resources").joinpath("sample.csv").open(encoding="utf-8") as sample:
    TEXTS = [row["text"] for row in csv.DictReader(sample)]
BUSES = "The bus was late and I waited at the stop for an hour. "
BAKING = "Whisk the eggs with sugar and bake the cake until golden. "
ONNX = "onnx/model_quantized.onnx"
COMMIT = "c" * 40


def encoded(encoder, texts):
    positions, vectors = map(np.concatenate, zip(*encoder.encode(texts, Job()), strict=True))
    assert sorted(positions) == list(range(len(texts)))
    return vectors[np.argsort(positions)]


def cosines(ours, model, texts):
    return (ours * model.encode(texts, normalize_embeddings=True)).sum(axis=1)


@pytest.fixture(scope="module")
def english():
    return load("english", Job())


@pytest.fixture(scope="module")
def english_files(english):
    return fetch("Xenova/all-MiniLM-L6-v2", False, Job())


@pytest.fixture(scope="module")
def original(english):
    library = pytest.importorskip("sentence_transformers")
    return library.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")


@pytest.fixture
def folder(english_files, tmp_path):
    return Path(shutil.copytree(english_files, tmp_path / "a model"))


@pytest.fixture
def no_network(monkeypatch):
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("no network")

    close_session()  # A connection that an earlier download left open would still work.
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    return attempts


@pytest.fixture
def empty_cache(english_files, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


class Hub(BaseHTTPRequestHandler):
    """Serves the model "some/model". A file whose content is None is listed but refused."""

    def do_GET(self):
        self.server.asked.append(self.path)
        name, served = self.path.partition(f"/resolve/{COMMIT}/")[2], self.server.files
        body = served.get(name)
        if self.path.startswith("/api/models/some/model"):
            siblings = [{"rfilename": key, "size": len(served[key] or b"")} for key in served]
            body = json.dumps({"id": "some/model", "sha": COMMIT, "siblings": siblings}).encode()
        self.send_response(403 if body is None else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body and self.command == "GET":
            self.wfile.write(body[:-1])
            if name == ONNX:
                self.server.may_finish.wait(20)
            self.wfile.write(body[-1:] * (name not in self.server.cut_short))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(english_files, empty_cache, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        names = ("config.json", "tokenizer.json", ONNX)
        server.files = {name: (english_files / name).read_bytes() for name in names}
        server.asked, server.may_finish, server.cut_short = [], threading.Event(), []
        server.may_finish.set()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
        monkeypatch.setattr(
            "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE",
            address + "/{repo_id}/resolve/{revision}/{filename}",
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_finish.set()
        server.shutdown()


def test_auto_follows_the_languages_and_other_names_pass():
    assert choose("auto", ["en"]) == "english"
    assert choose("auto", ["zh"]) == choose("auto", ["en", "de"]) == "multilingual"
    assert choose("english", ["zh"]) == "english"
    assert estimated_seconds("accurate", 10**6) > estimated_seconds("english", 10**6) > 0
    assert estimated_seconds("some/model", 10**6) is None


def test_heavy_libraries_stay_unloaded_and_telemetry_off(english):
    script = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
import topicloom.text.encoders.catalogue
assert "numpy" not in sys.modules
from topicloom import Job
from topicloom.text.encoders.loading import load
assert "onnxruntime" not in sys.modules
list(load("english", Job()).encode(["a"], Job()))
assert not {"torch", "transformers"} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_vectors_match_sentence_transformers(english, original):
    vectors = encoded(english, TEXTS[:60])
    assert vectors.dtype == np.float16
    assert cosines(vectors, original, TEXTS[:60]).min() > 0.97


def test_odd_texts_get_unit_vectors(english):
    texts = ["", " ", "\0", "🚌", "half a pair \ud83d", "x" * 50_000, "公交车" * 300]
    assert np.linalg.norm(encoded(english, texts).astype(float), axis=1) == pytest.approx(1, 2e-3)
    assert not list(english.encode([], Job()))
    assert not list(english.encode(["a"], Job(), np.array([False])))


def test_a_long_text_is_read_to_its_end(english):
    # The second text has its baking beyond what is tokenised in one call.
    texts = [BUSES * 20 + BAKING * 60, BUSES * 380 + BAKING * 130, BUSES * 15, BAKING * 15]
    mostly_baking, mostly_buses, buses, baking = encoded(english, texts).astype(float)
    assert mostly_baking @ baking > mostly_baking @ buses > buses @ baking + 0.1
    assert mostly_buses @ buses > mostly_buses @ baking > buses @ baking + 0.1


def test_workers_and_interruptions_do_not_change_the_vectors(english, monkeypatch):
    monkeypatch.setattr(english, "workers", 1)
    expected = encoded(english, TEXTS)
    monkeypatch.setattr(english, "workers", 3)
    job, vectors, wanted = Job(), np.zeros_like(expected), np.ones(len(TEXTS), bool)
    with pytest.raises(Cancelled):
        for positions, found in english.encode(TEXTS, job):
            vectors[positions], wanted[positions] = found, False
            job.cancel()
    assert 0 < wanted.sum() < len(TEXTS)
    reports = []
    for positions, found in english.encode(TEXTS, Job(reports.append), wanted):
        assert wanted[positions].all()
        vectors[positions] = found
    assert np.array_equal(vectors, expected)
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and fractions[-1] == 1


def test_cancel_stops_inside_a_huge_text(english):
    job = Job(lambda report: report.fraction and job.cancel())
    before = set(threading.enumerate())
    with pytest.raises(Cancelled):
        next(english.encode([BUSES * 200_000], job))
    for worker in set(threading.enumerate()) - before:
        worker.join(20)
        assert not worker.is_alive()


def test_a_model_on_disk_needs_no_network_and_its_copy_has_its_key(english, folder, no_network):
    assert load("english", Job()).key == english.key
    copy = load(str(folder), Job())
    assert copy.key == english.key
    assert np.array_equal(encoded(copy, TEXTS[:5]), encoded(english, TEXTS[:5]))
    assert not no_network


def test_no_network_and_no_model_names_the_cures(empty_cache, no_network):
    with pytest.raises(EncoderUnavailable, match=r"Connect to the internet.*folder.*“clda”"):
        load("english", Job())


@pytest.mark.parametrize("name", ["", "/no/such/folder", "../up", "a\0b", "~nobody/x", "n" * 999])
def test_a_bad_name_is_refused_without_asking_the_network(name, no_network):
    with pytest.raises(EncoderUnavailable, match="neither a folder nor"):
        load(name, Job())
    assert not no_network


def test_a_damaged_folder_is_named(folder):
    (folder / ONNX).write_bytes(b"damaged")
    with pytest.raises(EncoderUnavailable, match="a model cannot be used"):
        load(str(folder), Job())


def test_a_download_can_be_cancelled_and_then_happens_once(hub):
    hub.files |= {"modeling.py": b"code", "pytorch_model.bin": b"pickle"}
    hub.may_finish.clear()
    job = Job(lambda report: report.fraction and job.cancel())
    with pytest.raises(Cancelled):
        load("some/model", job)
    hub.may_finish.set()
    reports = []
    key = load("some/model", Job(reports.append)).key
    assert ("Downloading the encoder", 1) in [(each.stage, each.fraction) for each in reports]
    assert not [path for path in hub.asked if path.endswith((".py", ".bin"))]
    hub.asked.clear()
    assert load("some/model", Job()).key == key
    assert not hub.asked


def test_a_broken_download_is_explained_and_the_next_one_mends_it(hub, english, project):
    project.fit("clda", topics=4, iterations=20)
    hub.cut_short.append(ONNX)
    with pytest.raises(EncoderUnavailable, match="download failed"):
        project.fit(topics=4, encoder="some/model")
    assert project.run.model == "clda"
    hub.cut_short.clear()
    assert project.fit(topics=4, encoder="some/model").model == "guided"


def test_an_unknown_model_is_reported(hub):
    with pytest.raises(EncoderUnavailable, match="no such model"):
        load("some/other", Job())


def test_refused_onnx_files_give_way_to_safetensors(hub):
    hub.files |= {ONNX: None, "model.safetensors": b"weights"}
    assert (fetch("some/model", False, Job()) / "model.safetensors").exists()


def test_part_of_a_model_left_by_another_program_is_completed(hub):
    from huggingface_hub import hf_hub_download

    snapshot = Path(hf_hub_download("some/model", ONNX, revision=COMMIT)).parents[1]
    (snapshot.parents[1] / "refs").mkdir(exist_ok=True)
    (snapshot.parents[1] / "refs" / "main").write_text(COMMIT)
    assert load("some/model", Job()).key


@pytest.mark.parametrize("mode", ["cls", "max"])
def test_onnx_follows_the_models_own_pooling_and_length(mode, english, original, folder):
    from sentence_transformers import SentenceTransformer

    original.save(str(folder), create_model_card=False)
    settings = {"word_embedding_dimension": 384, "pooling_mode": mode}
    (folder / "1_Pooling" / "config.json").write_text(json.dumps(settings))
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 16}')
    encoder, reference = load(str(folder), Job()), SentenceTransformer(str(folder), device="cpu")
    assert encoder.key.startswith("model_quantized.onnx") and encoder.key != english.key
    # Each sentence has 14 tokens, which with the two marks fill a piece.
    baking = "Beat the eggs with sugar and cook the big cake until it rises. "
    buses, cake, both = encoded(encoder, [BUSES, baking, BUSES + baking]).astype(float)
    assert cosines(np.array([buses, cake]), reference, [BUSES, baking]).min() > 0.98
    assert both @ (buses + cake) / np.linalg.norm(buses + cake) > 0.995


def test_other_modules_run_on_sentence_transformers(original, folder, no_network):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.base.modules import Dense

    model = SentenceTransformer(modules=[original[0], original[1], Dense(384, 32)], device="cpu")
    model.save(str(folder), create_model_card=False)
    texts = [*TEXTS[:8], BUSES * 20 + BAKING * 80, BUSES * 15, BAKING * 15]
    vectors = encoded(load(str(folder), Job()), texts).astype(float)
    assert cosines(vectors[:8], model, texts[:8]).min() > 0.999
    assert vectors[8] @ vectors[10] > vectors[8] @ vectors[9]
    assert not no_network


def test_a_gpu_is_preferred_to_onnx(original, folder, monkeypatch):
    original.save(str(folder), create_model_card=False)
    monkeypatch.setattr(loading, "has_cuda", lambda: True)
    assert load(str(folder), Job()).key.startswith("model.safetensors")


def test_a_models_own_code_and_pickles_are_never_loaded(original, tmp_path):
    original.save(str(tmp_path), create_model_card=False)
    witness = tmp_path / "ran"
    (tmp_path / "custom.py").write_text(f"open({str(witness)!r}, 'w')")
    modules = (tmp_path / "modules.json").read_text()
    (tmp_path / "modules.json").write_text('[{"name": "0", "path": "", "type": "custom.Pooling"}]')
    with pytest.raises(EncoderUnavailable, match="does not run"):
        load(str(tmp_path), Job())

    (tmp_path / "modules.json").write_text(modules)
    classes = {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    trusting = {key: {"trust_remote_code": True} for key in ("model_args", "config_args")}
    (tmp_path / "sentence_bert_config.json").write_text(json.dumps(trusting))
    with pytest.raises(EncoderUnavailable):
        load(str(tmp_path), Job())

    (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(EncoderUnavailable, match="safetensors"):
        load(str(tmp_path), Job())
    assert not witness.exists()


def test_the_multilingual_encoder_matches_translations():
    pytest.importorskip("sentence_transformers")  # Some copies of it have no ONNX file.
    texts = ["The bus is late.", "I love cake.", "公交车晚点了。", "Ich liebe Kuchen."]
    vectors = encoded(load("multilingual", Job()), texts).astype(float)
    assert (vectors[:2] @ vectors[2:].T > 0.7).tolist() == [[True, False], [False, True]]
