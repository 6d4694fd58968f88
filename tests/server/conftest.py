import pytest

from tests.server.editor import Editor


@pytest.fixture
async def editor(box):
    session = Editor(box)
    yield session
    await session.client.shutdown_session()
    await session.client.stop()
    assert [message for message in session.client.messages if "bug" in message.message] == []
