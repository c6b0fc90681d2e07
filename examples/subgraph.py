"""The supporter as one node of another LangGraph app. Run: python examples/subgraph.py"""

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from tactful import Supporter


def route(state: MessagesState) -> str:
    # Only the supporter screens for a crisis, so it gets everything but an exact command.
    return "hours" if state["messages"][-1].text == "/hours" else "supporter"


def hours(state: MessagesState) -> dict[str, object]:
    return {"messages": [("assistant", "The advice desk is open from 9 to 5.")]}


builder = StateGraph(MessagesState)
builder.add_node("supporter", Supporter().graph)
builder.add_node(hours)
builder.add_conditional_edges(START, route, ["supporter", "hours"])
app = builder.compile(checkpointer=InMemorySaver())

if __name__ == "__main__":
    for text in ["I failed my exam and I can't face my parents.", "/hours"]:
        state = app.invoke({"messages": [("user", text)]}, {"configurable": {"thread_id": "alice"}})
        print(f"{text}\n  {state['messages'][-1].text}")
