"""What langgraph.json exports. Importing this builds the graphs; a model opens when a run first needs it."""

from tactful.assemble import Assembly
from tactful.graphs.chat import build_chat
from tactful.studio import chosen_settings

_assembly = Assembly(chosen_settings())

supporter = build_chat(_assembly.framework, _assembly.supporter_graph(), _assembly.settings.seed, nested=True)
self_chat = _assembly.self_chat_graph
completion = _assembly.completion_graph()
