"""A web page with a supporter that remembers each visitor. Run: python examples/web_app.py"""

import secrets
from typing import Annotated

import uvicorn
from fastapi import Body, Cookie, FastAPI, Response
from fastapi.responses import HTMLResponse, JSONResponse

from tactful import InputError, Supporter, TactfulError

PAGE = """<!doctype html>
<title>Supporter</title>
<p>This is an AI, not a person or medical care. <button id="forget">Forget me</button></p>
<div id="log" style="white-space: pre-wrap"></div>
<form><input name="text" aria-label="Your message" size="60" required autofocus> <button>Send</button></form>
<script>
  const show = line => log.appendChild(document.createElement("p")).textContent = line;
  forget.onclick = () => fetch("/thread", {method: "DELETE"}).then(done => done.ok && log.replaceChildren());
  document.forms[0].onsubmit = async event => {
    event.preventDefault();
    const text = event.target.text.value, headers = {"Content-Type": "application/json"};
    show("You: " + text);
    event.target.reset();
    const response = await fetch("/reply", {method: "POST", headers, body: JSON.stringify({text})});
    const answer = await response.json();
    show(answer.text ? "Supporter: " + answer.text : answer.error);
  };
</script>"""

supporter = Supporter(memory="threads.db")
app = FastAPI()
Visitor = Annotated[str, Cookie()]


@app.get("/")
def page(visitor: Visitor = "") -> Response:
    response = HTMLResponse(PAGE)
    # Whoever knows a thread's name can continue it, so the name is random and stays in a cookie.
    response.set_cookie("visitor", visitor or secrets.token_urlsafe(), httponly=True, samesite="strict")
    return response


@app.post("/reply")
async def reply(text: Annotated[str, Body(embed=True)], visitor: Visitor) -> Response:
    try:
        answer = await supporter.areply(text, thread=visitor)
    except TactfulError as error:
        return JSONResponse({"error": str(error)}, 400 if isinstance(error, InputError) else 503)
    return JSONResponse({"text": answer.text, "skill": answer.skill})


@app.delete("/thread")
async def forget(visitor: Visitor) -> None:
    await supporter.aforget(visitor)


if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=8000)
