import re
import subprocess
from types import SimpleNamespace

from tests.installation import PATIENCE, Visitor


def test_a_real_server_answers_visitors_and_leaves_no_process_when_it_is_killed(installation):
    server = installation.start("serve", "--port", 0, stdout=subprocess.PIPE)
    try:
        port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
        visitor = Visitor(SimpleNamespace(port=port))
        status, answer = visitor.post("icm/", {"stacks": [3, 1], "prizes": ["100"]})
        assert (status, "75.00" in str(answer)) == (200, True)
        assert visitor.get("/tv/").headers["Set-Cookie"].strip().startswith("sessionid_tv=")
        assert visitor.send("GET", "/help/", headers={"Host": "elsewhere"}).status == 400
    finally:
        server.kill()
    # The second process shares this output, so it reaches its end only when both have gone.
    server.communicate(timeout=PATIENCE)
