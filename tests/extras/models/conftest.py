import pytest
import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

CONTROLS = [
    "<|im_start|>",
    "<|im_end|>",
    "<|vision_start|>",
    "<|vision_end|>",
    "<|image_pad|>",
    "<|video_pad|>",
]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role + '\n' }}{% for part in m.content %}"
    "{{ part.text if part.type == 'text' else '<|vision_start|><|image_pad|><|vision_end|>' }}"
    "{% endfor %}{{ '<|im_end|>\n' }}{% endfor %}{{ '<|im_start|>assistant\n' }}"
)


@pytest.fixture(scope="session", params=["Qwen3VL"])
def tiny_qwen(request, tmp_path_factory):
    """A folder with a Qwen3-VL of the real architecture, tiny random weights, and a token for each byte."""
    vocabulary = {token: id for id, token in enumerate([*sorted(ByteLevel.alphabet()), "<|endoftext|>"])}
    tokenizer = transformers.Qwen2Tokenizer(vocabulary, [])
    tokenizer.add_special_tokens({"extra_special_tokens": CONTROLS, "eos_token": "<|im_end|>"})
    _, end, start, stop, image, video = tokenizer.convert_tokens_to_ids(CONTROLS)
    rope = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [4, 2, 2]}
    sizes = {"hidden_size": 32, "intermediate_size": 64, "initializer_range": 0.2}
    text = {"num_hidden_layers": 3, "num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 16}
    text |= {"vocab_size": 288, "rope_parameters": rope, "max_position_embeddings": 16_000}
    text |= {"num_experts": 2, "num_experts_per_tok": 1, "moe_intermediate_size": 16}
    vision = {"depth": 3, "num_heads": 2, "out_hidden_size": 32, "deepstack_visual_indexes": [0, 1]}
    config = getattr(transformers, f"{request.param}Config")(
        text_config=sizes | text,
        vision_config=sizes | vision,
        image_token_id=image,
        video_token_id=video,
        vision_start_token_id=start,
        vision_end_token_id=stop,
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForImageTextToText.from_config(config)
    model.generation_config.eos_token_id = end
    folder = tmp_path_factory.mktemp("qwen")
    model.save_pretrained(folder)
    pictures, videos = transformers.Qwen2VLImageProcessor(patch_size=16), transformers.Qwen3VLVideoProcessor()
    transformers.Qwen3VLProcessor(pictures, tokenizer, videos, TEMPLATE).save_pretrained(folder)
    return str(folder)
