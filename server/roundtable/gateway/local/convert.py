"""Converts a SmolLM2 checkpoint from safetensors to a Q8_0 GGUF file, without torch.

Run as a module, with the checkpoint's folder and the file to write.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float32]


def convert(folder: Path, target: Path) -> None:
    config = _read_json(folder / "config.json")
    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, gguf.MODEL_ARCH_NAMES[gguf.MODEL_ARCH.LLAMA])
    writer.add_name(folder.name)
    _describe_network(writer, config)
    _describe_tokenizer(writer, folder, config)
    _add_weights(writer, folder / "model.safetensors", config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


def _describe_network(writer: gguf.GGUFWriter, config: Any) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: Any) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    token_of = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(token_of)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            kinds[added["id"]] = gguf.TokenType.CONTROL
    # Newer files hold each merge as a pair, older ones as one string.
    merges = [" ".join(m) if isinstance(m, list) else m for m in tokenizer["model"]["merges"]]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([token_of[number] for number in range(len(token_of))])
    writer.add_token_types(kinds)
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read_json(folder / "tokenizer_config.json")["chat_template"])


def _add_weights(writer: gguf.GGUFWriter, checkpoint: Path, config: Any) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {
        gguf.MODEL_TENSOR.ATTN_Q: config["num_attention_heads"],
        gguf.MODEL_TENSOR.ATTN_K: config["num_key_value_heads"],
    }
    for name, weights in _read_tensors(checkpoint):
        known = names.get_type_and_name(name, try_suffixes=(".weight",))
        if known is None:
            raise ValueError(f"{name} is not a tensor of the Llama architecture")
        kind, gguf_name = known
        if kind in rotary_heads:
            weights = _interleave_halves(weights, rotary_heads[kind])
        if weights.ndim == 1:
            writer.add_tensor(gguf_name, weights)
        else:
            q8 = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(gguf_name, gguf.quants.quantize(weights, q8), raw_dtype=q8)


def _interleave_halves(weights: Weights, heads: int) -> Weights:
    """Transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours."""
    rows = np.arange(len(weights)).reshape(heads, 2, -1)
    return weights[rows.transpose(0, 2, 1).ravel()]


def _read_tensors(checkpoint: Path) -> Iterator[tuple[str, Weights]]:
    # The safetensors library cannot give bfloat16 to numpy, and the format is two lines to read.
    with checkpoint.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        header.pop("__metadata__", None)
        data_start = file.tell()
        for name, tensor in header.items():
            if tensor["dtype"] != "BF16":
                raise ValueError(f"{name} is {tensor['dtype']}, and only BF16 can be converted")
            start, end = tensor["data_offsets"]
            file.seek(data_start + start)
            # A bfloat16 is the upper half of a float32.
            halves = np.frombuffer(file.read(end - start), "<u2").astype(np.uint32)
            yield name, np.left_shift(halves, 16).view(np.float32).reshape(tensor["shape"])


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
