"""Opening the page, and handing it photos."""

from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=30_000)  # only a failure waits this long


@contextmanager
def visiting(browser, server, **options):
    """The page, which must raise no error, break no policy and ask no other server."""
    faults, requests = [], []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        # Playwright starts intercepting with the first listener, too late for a quick key press.
        page.on("filechooser", lambda _: None)
        page.goto(server.link)
        yield page
    assert [fault for fault in faults if "status of 4" not in fault] == []
    assert [url for url in requests if not url.startswith(f"{server.address}/")] == []


def choose(page, content, name="photo.png"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("#file").set_input_files(file)


def drop(page, content):
    transfer = page.evaluate_handle(
        """(bytes) => {
             const transfer = new DataTransfer();
             transfer.items.add(new File([new Uint8Array(bytes)], "photo.png"));
             return transfer;
           }""",
        list(content),
    )
    page.dispatch_event("#stage", "drop", {"dataTransfer": transfer})


def face_button(page, name):
    return page.get_by_role("list", name="Faces").get_by_role("button", name=name)
